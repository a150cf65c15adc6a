"""Reads the CEL parser's output, a `cel.expr.ParsedExpr` message.

The fields that Remit reads are declared here, under the numbers that CEL's specification gives them. The package that
has them generated, xds-protos, overwrites files of OpenTelemetry when both are installed.
"""

from typing import Any

from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, message_factory

Field = descriptor_pb2.FieldDescriptorProto

# A field's type is a scalar or a message of this table. In a list, it is repeated.
MESSAGES: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "ParsedExpr": {"expr": (2, "Expr")},
    "Expr": {
        "const_expr": (3, "Constant"),
        "ident_expr": (4, "Ident"),
        "select_expr": (5, "Select"),
        "call_expr": (6, "Call"),
        "list_expr": (7, "CreateList"),
        "struct_expr": (8, "CreateStruct"),
    },
    "Constant": {
        "null_value": (1, "int32"),
        "bool_value": (2, "bool"),
        "int64_value": (3, "int64"),
        "uint64_value": (4, "uint64"),
        "double_value": (5, "double"),
        "string_value": (6, "string"),
        "bytes_value": (7, "bytes"),
    },
    "Ident": {"name": (1, "string")},
    "Select": {"operand": (1, "Expr"), "field": (2, "string")},
    "Call": {"target": (1, "Expr"), "function": (2, "string"), "args": (3, ["Expr"])},
    "CreateList": {"elements": (1, ["Expr"]), "optional_indices": (2, ["int32"])},
    "CreateStruct": {"message_name": (1, "string"), "entries": (2, ["Entry"])},
    "Entry": {"map_key": (3, "Expr"), "value": (4, "Expr"), "optional_entry": (5, "bool")},
}
ONE_OF = {"Expr": "expr_kind", "Constant": "constant_kind"}


def _declare() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="syntax.proto", syntax="proto3")
    for name, fields in MESSAGES.items():
        message = file.message_type.add(name=name)
        for field_name, (number, kind) in fields.items():
            field = message.field.add(name=field_name, number=number, label=Field.LABEL_OPTIONAL)
            if isinstance(kind, list):
                field.label, kind = Field.LABEL_REPEATED, kind[0]
            if kind in MESSAGES:
                field.type, field.type_name = Field.TYPE_MESSAGE, kind
            else:
                field.type = Field.Type.Value(f"TYPE_{kind.upper()}")
            if name in ONE_OF:
                field.oneof_index = 0
        if name in ONE_OF:
            message.oneof_decl.add(name=ONE_OF[name])
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())["ParsedExpr"]


ParsedExpr = _declare()


def expression_in(serialised: bytes) -> Any:
    return ParsedExpr.FromString(any_pb2.Any.FromString(serialised).value).expr

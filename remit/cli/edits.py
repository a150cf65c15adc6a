"""`--edit NAME=VALUE`: text typed by the tool's own schema."""

from collections.abc import Sequence

from remit.client import Client
from remit.errors import UsageError
from remit.gate import InvalidArguments, normalise
from remit.model.base import Json, JsonObject, read_json
from remit.model.tools import ToolSpec
from remit.runtime.commands.deciding import find_request
from remit.runtime.core.transaction import find_run


def typed_edits(client: Client, request_id: str, pairs: Sequence[str]) -> JsonObject:
    if not pairs:
        return {}
    with client.deps.ledger.reading() as db:
        request = find_request(db, request_id)
        if request.kind != "approval" or request.tool is None:
            raise UsageError("only an approval of a call can be edited")
        tool = client.deps.contract(db, find_run(db, request.run_id).edition).tools[request.tool]
    edits: JsonObject = {}
    for pair in pairs:
        name, sign, text = pair.partition("=")
        name = name.strip()
        if not sign or not name:
            raise UsageError(f"the edit `{pair[:80]}` is not NAME=VALUE", help="write it like amount=250")
        if name in edits:
            raise UsageError(f"`{name}` is edited twice", help="give it once")
        edits[name] = typed_value(tool, request.args, name, text)
    return edits


def typed_value(tool: ToolSpec, args: JsonObject, name: str, text: str) -> Json:
    """Text where the argument takes text, and otherwise JSON. One that takes anything keeps the kind that it has."""
    try:
        parsed = read_json(text.encode())
    except ValueError:
        return text
    readings = [text, parsed] if isinstance(args.get(name), str | None) else [parsed, text]
    for reading in readings:
        try:
            normalise(tool, args | {name: reading})
        except InvalidArguments:
            continue
        return reading
    return readings[0]  # the whole edited call is checked next, and its fault is named then


def parse_result(text: str | None) -> Json:
    try:
        return None if text is None else read_json(text.encode())
    except ValueError as error:
        raise UsageError(f"the result is not JSON: {error}", help="""write it like '{"id": 17}'""") from None

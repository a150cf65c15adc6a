"""The keys of remit.yaml that configure a deployment."""

from collections.abc import Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from remit.language.approvers import asked_for, role_named, spelling
from remit.language.front_matter import timezone
from remit.language.mistakes import Mistake, Report, Reported, one_of, quote
from remit.language.strict_yaml import Node
from remit.language.words import key
from remit.model.notifications import Notifications, Webhook
from remit.model.settings import ModelSettings, Role, Settings
from remit.project.calendar import read_calendar
from remit.project.triggers import read_triggers

M = TypeVar("M", bound=BaseModel)
LONGEST_TIMEOUT = 12 * 3600  # well within the day that Temporal gives an activity


def read_settings(
    nodes: Mapping[str, Node], roles: Mapping[str, Node], people: Mapping[str, Node], report: Report
) -> Settings:
    named = Settings(roles=dict.fromkeys(roles, Role()), people=tuple(people))
    values: dict[str, Any] = {"roles": dict(named.roles), "people": named.people}
    for name, node in nodes.items():
        with report.at(node.place):
            if node.value is not None or name == "rules":
                whole = Node({name: node}, node.place)
                values[name] = getattr(
                    validate(Settings, {name: _setting(name, node, named, report)}, whole, report), name
                )
    calendar = values.get("calendar", named.calendar).model_copy(update={"timezone": values.get("timezone", "UTC")})
    named = named.model_copy(update={"calendar": calendar})
    spellings: dict[str, str] = {}
    for name, node in roles.items():
        with report.at(node.place):
            if spellings.setdefault(key(name), name) != name:
                message = f"{quote(name)} and {quote(spellings[key(name)])} are the same role in a spec"
                raise Mistake("repeated-key", message, "keep one of the two")
            values["roles"][name] = _role(node, named, report)
    spellings = {spelling(name): name for name in roles}
    for name, node in people.items():
        if name in roles or spellings.setdefault(spelling(name), name) != name:
            message = f"a spec could not tell {quote(name)} from the role or person {quote(spellings[spelling(name)])}"
            report.error(node.place, "repeated-key", message, "rename one of the two")
    return Settings(**values | {"calendar": calendar})


def _setting(name: str, node: Node, named: Settings, report: Report) -> Any:
    if name == "timezone":
        return timezone(node)
    if name == "rules" and not (isinstance(node.value, str) and node.value.casefold().endswith(".spec")):
        raise node.wrong("the path of one `.spec` file", "write it like `rules: company.spec`")
    if name == "calendar":
        return read_calendar(node)
    if name == "lease_wait":
        return node.seconds()
    if name == "suspend_on":
        return [key(item.text()) for item in node.items()]
    if name == "may_wake":
        return [item.text() for item in node.items()]
    if name == "publishing":
        return node.data() | {"approver": role_named(node.fields(("approver",), "approver")["approver"].text(), named)}
    if name == "notifications":
        return _notifications(node, named)
    if name == "triggers":
        return read_triggers(node, report)
    if name == "models":
        return _models(node, report)
    if name == "judge" and ":" not in node.text():
        raise node.wrong("PROVIDER:NAME", "name the provider too, like `openai:gpt-6.2-sol`")
    return node.data()


def _models(node: Node, report: Report) -> Any:
    models = {}
    for name, entry in node.entries().items():
        with report.at(entry.place):
            models[name] = validate(ModelSettings, _model(name, entry), entry, report)
    return models


def _model(name: str, node: Node) -> Any:
    provider, _, model = name.partition(":")
    if not provider or not model or provider == "model":
        help = 'write PROVIDER:NAME, like `"openai:qwen3"` for the executor `model:openai:qwen3`'
        raise Mistake("bad-value", f"{quote(name)} doesn't name a model", help, node.place)
    fields = node.fields(ModelSettings.model_fields)
    values = {setting: field.data() for setting, field in fields.items()}
    if "timeout" in fields:
        values["timeout"] = fields["timeout"].seconds()
        if values["timeout"] > LONGEST_TIMEOUT:
            raise fields["timeout"].wrong("at most 12 hours", "shorten it")
    return values


def _notifications(node: Node, named: Settings) -> Any:
    values = node.data()
    webhooks = node.fields(Notifications.model_fields).get("webhooks")
    if webhooks and isinstance(webhooks.value, dict):
        for name, webhook in webhooks.value.items():
            if roles := webhook.fields(Webhook.model_fields).get("roles"):
                values["webhooks"][name]["roles"] = [asked_for(role.text(), named) for role in roles.items()]
    return values


def _role(node: Node, named: Settings, report: Report) -> Role:
    fields = node.fields(Role.model_fields) if isinstance(node.value, dict) else {"members": node}
    values = {name: field.data() for name, field in fields.items()}
    for name in fields.keys() & {"members", "email"}:
        values[name] = list(dict.fromkeys(item.text() for item in fields[name].items()))
        if isinstance(fields[name].value, str) and "," in fields[name].text():
            raise fields[name].wrong("a list", "put brackets around several, like `[ana, ben]`")
    if "respond_within" in fields:
        values["respond_within"] = fields["respond_within"].duration(named.calendar)
    if "fallback" in fields:
        values["fallback"] = role_named(fields["fallback"].text(), named)
    role = validate(Role, values, node, report)
    if role.queue_limit is not None and role.queue_limit < 1:
        raise fields["queue_limit"].wrong("1 or more", "raise it, or remove it for no limit")
    return role


def validate(model: type[M], data: Any, node: Node, report: Report) -> M:
    """`data` as a `model`; each complaint is reported at the line of `node` that it is about."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        for problem in error.errors():
            path = [str(part) for part in problem["loc"]]
            place, name = _descend(node, path).place, quote(path[-1] if path else "this entry")
            if problem["type"] == "extra_forbidden":
                help = one_of(path[-1], _keys(model, path[:-1]))
                report.error(place, "unknown-key", f"{name} is not a key that belongs here", help)
            elif problem["type"] == "missing":
                report.error(place, "missing-key", f"this entry has no {name}", f"add {name} to it")
            else:
                message = f"{quote('.'.join(path)) if path else 'this entry'} is not valid"
                report.error(place, "bad-value", message, problem["msg"].removeprefix("Value error, "))
        raise Reported from None


def _descend(node: Node, path: list[str]) -> Node:
    for part in path:
        if isinstance(node.value, dict) and part in node.value:
            node = node.value[part]
        elif isinstance(node.value, list) and part.isdigit() and int(part) < len(node.value):
            node = node.value[int(part)]
    return node


def _keys(model: type[BaseModel], path: list[str]) -> list[str]:
    """The keys of the model that `path` leads to."""
    for part in path:
        if part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)

"""`@read` and `@effect`. They only mark a function, which stays plainly callable; loading checks the marks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, overload

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


class Mark(NamedTuple):
    kind: Literal["read", "effect"]
    declared: dict[str, Any]
    lookup: Function | None = None
    undo: Function | None = None


def mark_of(thing: object) -> Mark | None:
    # Not getattr: a module's other globals may be proxies that answer to every name, or raise.
    own = getattr(thing.__func__ if type(thing).__name__ == "method" else thing, "__dict__", None)  # type: ignore[attr-defined]
    mark = own.get("__remit__") if isinstance(own, dict) else None
    return mark if isinstance(mark, Mark) else None


@overload
def read(function: F, /) -> F: ...
@overload
def read(*, timeout: float | None = None, sensitive: Sequence[str] = ()) -> Callable[[F], F]: ...
def read(function: Function | None = None, /, *, timeout: float | None = None, sensitive: Sequence[str] = ()) -> Any:
    """Mark a function that changes nothing, so that Remit may call it as often as it likes."""
    return _apply(Mark("read", {"timeout": timeout, "sensitive": sensitive}), function)


@overload
def effect(function: F, /) -> F: ...
@overload
def effect(
    *,
    idempotent: bool = False,
    lookup: Function | None = None,
    undo: Function | None = None,
    resource: str | None = None,
    changes: Sequence[str] | None = None,
    predicts: Mapping[str, str] | None = None,
    timeout: float | None = None,
    settle: float | None = None,
    sensitive: Sequence[str] = (),
    committed_when: str | None = None,
) -> Callable[[F], F]: ...
def effect(
    function: Function | None = None,
    /,
    *,
    idempotent: bool = False,
    lookup: Function | None = None,
    undo: Function | None = None,
    resource: str | None = None,
    changes: Sequence[str] | None = None,
    predicts: Mapping[str, str] | None = None,
    timeout: float | None = None,
    settle: float | None = None,
    sensitive: Sequence[str] = (),
    committed_when: str | None = None,
) -> Any:
    """Mark a function that changes the world. It raises `Refused` to say that it certainly did nothing.

    Args:
        idempotent: a resend with the same `operation_id` is harmless.
        lookup: given `operation_id`, returns that operation's result, or None.
        undo: given the result, reverses the effect. Without it the effect is irreversible.
        resource: CEL over `args` that names what to lease.
        changes: the facts that it can alter (default: all).
        predicts: for a fact, CEL that gives its value afterwards.
        timeout: seconds to wait for it (default: 30).
        settle: seconds after an attempt has ended during which its request might still land.
        sensitive: the arguments that can be redacted from the record.
        committed_when: CEL over `answer`, its result, that is true where it happened (default: it reports no failure).
    """
    declared = {
        "idempotent": idempotent,
        "resource": resource,
        "changes": changes,
        "predicts": predicts,
        "timeout": timeout,
        "settle": settle,
        "sensitive": sensitive,
        "committed_when": committed_when,
    }
    return _apply(Mark("effect", declared, lookup, undo), function)


def _apply(mark: Mark, function: Function | None) -> Function:
    def decorate(target: Function) -> Function:
        if not callable(target):
            raise TypeError(f"@{mark.kind} takes keyword arguments only, such as @{mark.kind}(timeout=10)")
        if mark_of(target) is not None:
            raise TypeError("a function takes one @read or one @effect, not two")
        target.__remit__ = mark  # type: ignore[attr-defined]
        return target

    return decorate if function is None else decorate(function)

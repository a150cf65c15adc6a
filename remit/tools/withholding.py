"""What a Python undo or lookup is given of a result in which a credential was masked."""

from typing import Any

from remit.errors import Refused
from remit.tools.results import as_receipt
from remit.tools.secrets import holds_mask, mask_in


class _Withheld(dict[Any, Any]):
    """Without its masked fields, and loud about one that is asked for."""

    def __init__(self, whole: dict[Any, Any]) -> None:
        super().__init__()
        self._reasons: dict[Any, str] = {}
        for name, value in whole.items():
            try:
                self[without_masks(name, "a key")] = without_masks(value, f"the result's `{name}`")
            except Refused as refusal:
                self._reasons[name] = str(refusal)

    def __missing__(self, name: Any) -> Any:
        # Not `Refused`: the function is under way, and may have done something.
        raise ValueError(self._reasons[name]) if name in self._reasons else KeyError(name)

    def get(self, name: Any, default: Any = None, /) -> Any:
        return self[name] if name in self or name in self._reasons else default


def without_masks(value: Any, what: str) -> Any:
    """An undo mostly needs an id, and not the token echoed beside it. Refuses a mask that can't be left out."""
    mask = mask_in(as_receipt(value))
    if mask is None:
        return value
    if isinstance(value, dict):
        return _Withheld(value)
    if isinstance(value, list):
        return [without_masks(item, what) for item in value]
    raise Refused(holds_mask(what, mask))

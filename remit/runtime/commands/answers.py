"""What a typed answer to an `Ask` step means. A no must never pass for a job done."""

import re

from remit.errors import UsageError
from remit.model.contract import Contract, uses_steps
from remit.model.people import Verb
from remit.model.steps import AskRole

YES = re.compile(
    r"y|yes|ok|okay|approved?|agreed?|authori[sz]ed|confirmed|(?:counter)?signed(?: off)?|done|fine|go ahead",
    re.IGNORECASE,
)
NO = r"(?:n|no|nope|reject(?:ed)?|refused?|declined?|den(?:y|ied)|not (?:approved|ok|okay|done|yet))"
BEGINS_AS_NO = re.compile(
    rf"(?:{NO}|nein|non|stop)(?:$|[,.;:!]| -)|\U0001f44e"
    r"|(?:(?:i|we|please) )?(?:not|never|do not|don.t|can.?t|cannot|won.t)\b",
    re.IGNORECASE,
)
SAYS_STOP = re.compile(
    r"\b(?:(?:do not|don.t|never) (?:pay|send|proceed|continue|approve|go ahead)|(?:i|we) (?:reject|refuse|decline))\b"
    r"|^(?:on )?hold$",
    re.IGNORECASE,
)
EITHER = "use `remit approve` for a yes or `remit reject` for a no; each takes a `--reason`"


def verb_of_answer(contract: Contract, step: AskRole, text: str | None) -> Verb:
    """With no text at all, an answer only says that the step is done."""
    words = " ".join(("done" if text is None else text).split()).rstrip(".!")
    if step.is_sign_off:
        if not (YES.fullmatch(words) or re.fullmatch(NO, words, re.IGNORECASE)):
            raise UsageError("a sign-off is a yes or a no, and that answer is neither", help=EITHER)
        return "approve" if YES.fullmatch(words) else "reject"
    # Where the spec acts on what was answered, a no is its own to act on.
    is_acted_on = step.gives or uses_steps((contract.steps, contract.goals, contract.rules))
    if not is_acted_on and (BEGINS_AS_NO.match(words) or SAYS_STOP.search(words)):
        raise UsageError("an answer marks this task as done, and that one reads as a no", help=EITHER)
    return "answer"

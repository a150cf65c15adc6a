"""What `kind: conversation` changes in a contract."""

from collections.abc import Sequence

from remit.language.mistakes import Place, Report, quote
from remit.language.responses import ANY_OTHER
from remit.language.words import LONGEST_DURATION
from remit.model.contract import Budgets
from remit.model.failure import Cause, FailureRule, Response

# It ends by going idle, so these only stop one that runs away.
BUDGETS = {"proposals": 10_000, "seconds": float(LONGEST_DURATION)}
# One call that came to nothing is no reason to cut the person off.
GOES_ON_AFTER: tuple[Cause, ...] = ("approval expired", "conflict")


def with_defaults(budgets: Budgets, failure: Sequence[FailureRule]) -> tuple[Budgets, list[FailureRule]]:
    stated = {rule.cause for rule in failure}
    causes = [cause for cause in GOES_ON_AFTER if stated.isdisjoint((cause, ANY_OTHER))]
    added = [
        FailureRule(text=cause.capitalize(), cause=cause, response=Response(action="continue")) for cause in causes
    ]
    unstated = {name: value for name, value in BUDGETS.items() if name not in budgets.stated}
    return budgets.model_copy(update=unstated), [*failure, *added]


def refuse_idle_limit(budgets: Budgets, file: str, report: Report) -> None:
    if sentence := budgets.stated.get("idle_seconds"):
        message = f"only a conversation closes by itself, so {quote(sentence.text.rstrip('.'))} would do nothing"
        help = "add `kind: conversation` to the front matter, or write `Finish within DURATION`"
        report.error(Place(file, sentence.line), "bad-limit", message, help)

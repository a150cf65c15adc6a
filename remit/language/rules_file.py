"""From the text of the organisation's rules to a contract that only restricts."""

from remit.language.bullets import Bullet
from remit.language.catalogue import Catalogue
from remit.language.children import Compiled
from remit.language.compiler import predictions_of
from remit.language.document import Document, read_document
from remit.language.draft import Draft
from remit.language.field_wording import with_built_in_wording
from remit.language.inputs import declare_inputs
from remit.language.limits import read_limits
from remit.language.lost_rules import find_lost_rules
from remit.language.mistakes import Mistake, Place, Report, in_order, quote
from remit.language.permissions import MAY, MAY_NOT, permission
from remit.language.prose import check_prose
from remit.language.strict_yaml import read_yaml
from remit.language.version import version_of
from remit.language.wording import Wording
from remit.model.conditions import Expr
from remit.model.contract import Contract, Rule, values_in

CODE = "misplaced-in-rules"
LISTS = ("Permissions", "Limits", "Inputs")
BUDGETS = (
    "proposals",
    "tokens",
    "dollars",
    "approval_seconds",
    "question_seconds",
    "escalation_seconds",
    "remind_every",
)
MOVE_IT = "move it to the specs that it is meant for"


def compile_rules(text: str, *, name: str, file: str, catalogue: Catalogue) -> Compiled:
    """Never raises for a bad file: every mistake is a diagnostic."""
    report = Report()
    with report.at(Place(file, 1)):
        if not text.strip():  # as it is for a moment while it is saved
            help = "write the rules under `Permissions:` and `Limits:`, or remove `rules:` from remit.yaml"
            raise Mistake("no-rules", "the file of the organisation's rules is empty", help)
        document = read_document(text, file, report)
        contract = _contract(Draft(catalogue, report, 0), document, name, file, text)
        _refuse_the_rest(contract, document, report)
        if not report.failed:
            contract = contract.model_copy(update={"version": version_of(contract)})
            return Compiled(contract, tuple(in_order(report.diagnostics)))
    return Compiled(None, tuple(in_order(report.diagnostics)))


def no_rules(name: str) -> Contract:
    """What is published in place of rules that are taken away."""
    contract = Contract(name=name, version="", is_rules=True)
    return contract.model_copy(update={"version": version_of(contract)})


def _contract(draft: Draft, document: Document, name: str, file: str, text: str) -> Contract:
    find_lost_rules(draft, document)
    declare_inputs(draft, document.lists["Inputs"], text)
    draft.vocabulary = with_built_in_wording(draft)
    rules = [rule for rules in draft.each(document.lists["Permissions"], _restriction) for rule in rules]
    budgets, limits = read_limits(draft, document.lists["Limits"])
    check_prose(document, [], Wording(draft.settings.askable, (), unread=False), draft.settings, draft.report)
    predictions = predictions_of(draft, draft.catalogue.predictions)
    return Contract(
        name=name,
        version="",
        file=file,
        title=document.title or name,
        text=text,
        timezone=draft.settings.timezone,
        is_rules=True,
        inputs=tuple(draft.inputs.values()),
        rules=tuple(rules),
        limits=tuple(limits),
        budgets=budgets,
        people=dict(sorted(draft.people.items())),
        facts=draft.catalogue.reach(draft.facts),
        tools=dict(sorted(draft.tools.items())),
        predictions=predictions,
    )


def _restriction(draft: Draft, bullet: Bullet) -> list[Rule]:
    if MAY.fullmatch(bullet.words) and not MAY_NOT.fullmatch(bullet.words):
        message = f"the organisation's rules only restrict, so {quote(bullet.plain(bullet.words))} would permit nothing"
        raise Mistake(CODE, message, f"{MOVE_IT}; for an approval, write `Must ask ROLE before they ACTION`")
    return permission(draft, bullet)


def _refuse_the_rest(contract: Contract, document: Document, report: Report) -> None:
    def refuse(line: int, what: str, help: str = MOVE_IT) -> None:
        report.error(Place(contract.file, line), CODE, f"{what} would do nothing in the organisation's rules", help)

    read = {name for part in values_in(contract) if isinstance(part, Expr) for name in part.inputs}
    for given in contract.inputs:
        if given.name not in read and not report.failed:
            refuse(given.line, f"the input `{given.name}`, which no rule reads,", "remove it")
        elif given.presence != "required":
            refuse(given.line, quote(given.text), "give only its name and type: its value is the calling run's")
    for label, bullets in document.lists.items():
        for bullet in bullets if label not in LISTS else ():
            refuse(bullet.place.line, f"{quote(bullet.plain(bullet.words))}, under `{label}`,")
    for budget, sentence in contract.budgets.stated.items():
        if budget not in BUDGETS:
            refuse(sentence.line, quote(sentence.text.rstrip(".")))
    for key, node in (
        read_yaml(document.front_matter, contract.file, report, document.front_matter_line).entries().items()
    ):
        refuse(node.place.line, f"`{key}`")

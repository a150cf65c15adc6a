"""What a stored contract's text says and the contract does not enforce, since an earlier release let it pass."""

from remit.language.document import Document, read_document
from remit.language.mistakes import Place, Report, quote
from remit.language.near_steps import refuse_near_step
from remit.language.prose import check_prose
from remit.language.wording import Wording
from remit.model.conditions import Sentence
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.model.executor import STEPS_EXECUTOR
from remit.model.recent import Recent
from remit.model.settings import Settings
from remit.model.steps import Work

_FOUND: Recent[tuple[Settings, list[Diagnostic]]] = Recent(256)


def unenforced(contract: Contract, settings: Settings) -> list[Diagnostic]:
    """Remembered, since every start asks and it reads the whole text."""
    known = _FOUND.get(contract.edition)
    if known is None or known[0] != settings:
        known = _FOUND.put(contract.edition, (settings, _unenforced(contract, settings)))
    return known[1]


def _unenforced(contract: Contract, settings: Settings) -> list[Diagnostic]:
    report = Report()
    for step in contract.steps:
        if isinstance(step, Work) and step.calls is None:
            with report.at(Place(contract.file, step.line)):
                refuse_near_step(step.text, settings.askable)
    with report.at(Place(contract.file, 1)):
        document = read_document(contract.text, contract.file, report)
        _check_whole(contract, document, report)
        effects = [tool.name for tool in contract.effects]
        wording = Wording(settings.askable, effects, unread=contract.executor == STEPS_EXECUTOR)
        check_prose(document, contract.steps, wording, settings, report)
    return report.diagnostics


def _check_whole(contract: Contract, document: Document, report: Report) -> None:
    written = {bullet.place.line: bullet.text for bullets in document.lists.values() for bullet in bullets}
    conditions = (*contract.preconditions, *contract.assumptions, *contract.invariants, *contract.goals)
    sentences: list[Sentence] = [*conditions, *contract.steps, *contract.rules, *contract.limits, *contract.failure]
    for sentence in sentences:
        whole = written.get(sentence.line, "")
        if whole.startswith(sentence.text) and (rest := whole.removeprefix(sentence.text).strip()):
            message = f"{quote(rest)} was left out when this version was compiled, so nothing would enforce it"
            report.error(Place(contract.file, sentence.line), "unenforced-rule", message, "publish the spec again")

"""What takes the place of a run's next move: a reset, a cancel, an amend, or its deadline."""

import time

from remit.model.failure import Response
from remit.model.moves import Move
from remit.model.progress import Progress, Trouble
from remit.model.turns import Feedback
from remit.runtime.core.attempt import Tick
from remit.runtime.core.transaction import Edit
from remit.runtime.lifecycle.asking import withdraw_requests
from remit.runtime.lifecycle.failures import fail, respond
from remit.runtime.lifecycle.holds import let_go
from remit.runtime.lifecycle.state_machine import onward, put_down


def interrupt(tick: Tick) -> bool:
    run, progress, move = tick.run, tick.progress, tick.move
    # An effect under way, and children, are seen to their end. Those moves look for a cancel themselves.
    if move.do in ("check", "gather") or (progress.in_doubt and move.request is None):
        return False
    if progress.reset and not progress.in_doubt and move.do != "finish":
        act = _reset
    elif move.do == "dispatch":
        return False
    elif run.cancel and (progress.ending is None or move.request is not None or move.do == "finish"):
        act = _cancel
    elif progress.ending is not None or progress.in_doubt:
        return False
    elif run.revision != progress.revision:
        act = _amend
    elif bound_by_deadline(tick.progress, move) and time.time() >= (progress.deadline or 0):
        act = _time_up
    else:
        return False
    with tick.edit_awake() as edit:
        edit.then(act(edit))
    return True


def bound_by_deadline(progress: Progress, move: Move) -> bool:
    """A person who is sorting out trouble has their own deadline, and a run that is ending has none."""
    exempt = move.do == "check" or (move.do == "collect" and progress.escalated)
    return progress.deadline is not None and not (exempt or progress.ending or progress.in_doubt or progress.halted)


def _cancel(edit: Edit) -> Move:
    wanted, edit.run.cancel = edit.run.cancel, None
    progress = edit.progress
    withdraw_requests(edit, "the run was cancelled")
    trouble = Trouble(cause="cancelled", reason="the run was cancelled")
    if wanted == "undo":
        return respond(edit, trouble.model_copy(update={"response": Response(action="undo")}))
    if progress.ending is not None or progress.cancelled:
        return fail(edit, progress.ending or trouble)
    progress.cancelled = True
    return respond(edit, trouble)


def _reset(edit: Edit) -> Move:
    edit.progress.reset = False
    withdraw_requests(edit, "the workflow was reset")
    reason = "the workflow was put back in Temporal, but what the run has done stands; a retry goes on from the ledger"
    return respond(edit, Trouble(cause="reset", reason=reason, response=Response(action="escalate")))


def _amend(edit: Edit) -> Move:
    progress = edit.progress
    progress.revision = edit.run.revision
    if progress.cancelled and edit.run.move is not None:
        return edit.run.move
    let_go(edit)
    withdraw_requests(edit, "the run's inputs were amended")
    put_down(edit, Feedback(status="dropped", message="The run's inputs were corrected. Look at them again."))
    progress.entered, progress.warned, progress.judgements, progress.assumed = False, False, {}, []
    return onward(edit)


def _time_up(edit: Edit) -> Move:
    withdraw_requests(edit, "the run's time was up")
    stated = edit.contract.budgets.stated
    sentence = stated.get("finish_by") or stated.get("seconds")
    reason = "the run's time is up" + (f": `{sentence.text}`" if sentence else "")
    return respond(edit, Trouble(cause="limit reached", reason=reason, exit="timeout"))

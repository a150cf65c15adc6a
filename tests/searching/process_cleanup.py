"""Judges what a `Whatever happens:` did, and what it left undone. `seen` is the reference."""

from itertools import takewhile

from tests.searching.process_description import changes_of
from tests.searching.process_plan import tasks_of
from tests.searching.process_promises import require

OVERDUE = "Clean-up is overdue"
STOPS = ("Cancelled", "Limit reached", "Failed step", "Tool failure")  # unless the spec says otherwise


def owed(seen, run):
    """The clean-up calls that are missing after an effect of the run's work, for the values that the effect used."""
    if any(f"{one}~".startswith(f"{run}~") for one in seen.gave_up):
        return []
    depth, missing = run.count("~"), []
    for number, effect in enumerate(seen.effects):
        if (depth and not f"{effect.run}~".startswith(f"{run}~")) or not _is_work(effect, depth):
            continue
        if effect.task.cleaning is not None:  # a child's own clean-up, for work that is judged by itself
            continue
        if number < seen.excused and effect.amends < seen.amends:  # a retry has only the present values left
            continue
        later = [args for one in seen.effects[number + 1 :] for args in (one.task.args, one.args)]
        missing += (task for task in _due(effect.task.chain[depth]) if task.args not in later)
    return missing


def check_ended(seen, run, spec):
    require(not (missing := owed(seen, run)), "no run ends before its clean-up", [task.args for task in missing])
    if run in seen.entered and not any(f"{one}~".startswith(f"{run}~") for one in seen.gave_up):
        for step in spec.steps:
            if step.cleanup and step.calls and step.guard.kind == "always":
                done = any(one.task.call == step.calls[-1] for one in seen.effects)
                require(done, "a run that has entered cleans up", (run, step.name))


def check_asked(seen, request, spec):
    """After a stop, and for the values before an amend, the clean-up comes before any person is asked."""
    cause, missing = request.text.partition(":")[0], owed(seen, request.run)
    if cause == "Amended":
        present = [task.args for task in seen.tasks if task.call]
        missing = [task for task in missing if task.args not in present]
    elif cause not in STOPS or cause in spec.failure:
        return
    require(not missing, "a clean-up needs nobody's help", (request.text, [task.args for task in missing]))


def check_once(seen, task):
    """Once after the last work, and once more for each amend since, as the run then enters with other values."""
    owner = task.chain[task.cleaning]
    latest = [effect for effect in reversed(seen.effects) if effect.task.is_under(owner)]
    made = sum(one.task.slot == task.slot for one in takewhile(lambda one: not _is_work(one, task.cleaning), latest))
    # A child's own clean-up may come after the amend that stopped it.
    amends = next((one.amends for one in latest if _is_work(one, task.cleaning) and one.task.cleaning is None), 0)
    doubts = sum(request.kind == "unknown-outcome" for request in seen.shown)  # each may have been work
    is_due = made <= seen.amends - amends + doubts or seen.is_listed_twice(owner)
    require(is_due, "a clean-up call is not made twice for the same work", task.args)


def note_made(seen, task):
    """What the call may have reversed no longer counts for the work of its run."""
    depth, owner = task.cleaning, task.chain[task.cleaning]
    for effect in (one for one in seen.standing if changes_of(one.tool) == changes_of(task.call.tool)):
        if effect.task.is_under(owner) and _is_work(effect, depth) and not seen.is_listed_twice(owner):
            effect.taken_back = min(depth, effect.taken_back)


def _is_work(effect, depth):
    step = effect.task.chain[depth].step
    return not step.cleanup and step.kind != "closing"


def _due(level):
    for task in tasks_of(level.spec, level.inputs):
        may_skip = any(one.spec.failure.get("Unmet precondition") == "skip" for one in task.chain[1:])
        if task.chain[0].step.cleanup and not may_skip:
            yield task

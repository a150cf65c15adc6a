"""Looks for a change that the diff calls harmless, under which a run does what the old version would not have let it.

    python -m tests.searching.changes --count 5000 --seed 0 [--branching]

Change N is the same wherever it is run, so `--seed N --count 1` shows it again, and ranges can be shared out.
"""

import argparse
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from difflib import unified_diff
from functools import cache
from itertools import count, groupby
from random import Random
from unittest.mock import patch

from remit.analysis.diff import difference
from remit.errors import InvalidProject
from tests.searching.change_branches import BRANCHING_MUTATIONS, generate_branching
from tests.searching.change_mutations import MUTATIONS, mutate
from tests.searching.change_projects import generate
from tests.searching.change_runs import Theatre

PER_PROJECT = 10  # changes, which share the old version's runs
PER_LEDGER = 250  # changes, after which the totals so far are printed
SCENARIOS = 2  # of each project
MOST_TRIES = 4  # at leaving calls out


@dataclass
class Found:
    verdicts: Counter = field(default_factory=Counter)
    runs: int = 0
    deeds: int = 0  # of the new versions, each of which the old one had to match
    failures: dict = field(default_factory=dict)  # by seed

    def __str__(self):
        verdicts = ", ".join(f"{number} {verdict}" for verdict, number in self.verdicts.most_common())
        return (
            f"{self.verdicts.total()} changes: {verdicts}\n"
            f"{self.runs} scenarios played, {self.deeds} deeds checked, {len(self.failures)} failures"
        )


def search(seeds, found, *, branching=False):
    # An example only tells `wider` from `unknown`, and finding one takes most of the diff's time.
    with (
        patch("remit.proofs.compare_calls.find_example", return_value=None),
        patch("remit.proofs.compare_conditions.find_example", return_value=None),
        Theatre() as theatre,
    ):
        for number, changes in groupby(seeds, lambda seed: seed // PER_PROJECT):
            original = Original(theatre, number, found, branching)
            for seed in changes:
                original.try_change(seed)
    return found


class Original:
    """One generated project, and what its runs do."""

    def __init__(self, theatre, number, found, branching):
        self.theatre, self.found = theatre, found
        make, self.mutations = (generate_branching, BRANCHING_MUTATIONS) if branching else (generate, MUTATIONS)
        self.draft, _, self.compiled = self._first_valid(f"project {number}", lambda random: (make(random), []))
        self.scenarios = range(number * SCENARIOS, (number + 1) * SCENARIOS)
        text = "".join(map(str, self.draft.specs.values()))
        self.times = 2 if "across all runs" in text else 1
        self.flag_restricts = "vendor.flagged`" in text or "not call `pay` when `history" in text
        self.as_it_was = cache(lambda scenario: self._play(self.compiled, scenario))

    def try_change(self, seed):
        draft, edits, compiled = self._first_valid(
            f"change {seed}", lambda random: mutate(random, self.draft, self.mutations), self.draft
        )
        verdict = difference(self.compiled[1], compiled[1])
        name = "needing approval" if verdict.widens else f"{verdict.authority}/{verdict.goals}"
        self.found.verdicts[name] += 1
        for scenario in () if verdict.widens else self.scenarios:
            if deed := self._overstep(compiled, scenario):
                heading = f"Change {seed} ({', '.join(edits)}) is {name}, but only the new version does {deed}"
                self.found.failures[seed] = "\n".join([heading, *verdict.changes, _shown(self.draft, draft)])
                return

    def _overstep(self, compiled, scenario):
        """Something that the new version did, and the old one stopped, or did only on someone's word.

        A call that only the old one made may have used up a limit there, or kept the run waiting until it ended. That
        the new one then has room is no fault of the diff, so the old one is played again without such calls.
        """
        new = self._play(compiled, scenario).deeds
        self.found.deeds += len(new)
        if not new:
            return None
        old, made, quota = self.as_it_was(scenario), Counter(deed.call for deed in new), {}
        for _ in range(MOST_TRIES):
            if (deed := _unmatched(new, old.deeds)) is None:
                return None
            spare = {*(Counter(deed.call for deed in old.deeds) - made), *(old.slow - made.keys())} - quota.keys()
            # Where a flag is what stops a payment, doing without the flag is the very fault.
            spare = {call for call in spare if not (call[0] == "flag" and self.flag_restricts)}
            if not spare:
                break
            quota |= {call: made[call] for call in spare}
            old = self._play(self.compiled, scenario, quota)
        return deed

    def _play(self, compiled, scenario, quota=None):
        self.found.runs += 1
        return self.theatre.play(compiled, scenario, times=self.times, quota=quota)

    def _first_valid(self, seed, make, unlike=None):
        for attempt in count():
            draft, edits = make(Random(f"{seed} {attempt}"))
            try:
                if draft != unlike:
                    return draft, edits, self.theatre.compile(draft)
            except InvalidProject:
                if attempt >= 50:
                    raise
        raise AssertionError


def _unmatched(new, old):
    left = list(old)
    for deed in new:
        match = next((each for each in left if each.call == deed.call and each.after <= deed.after), None)
        if match is None:
            return deed
        left.remove(match)
    return None


def _shown(old, new):
    lines = []
    for name, text in old.files.items():
        around = 99 if name.endswith(".spec") else 0
        changed = list(unified_diff(text.splitlines(), new.files[name].splitlines(), name, name, n=around, lineterm=""))
        lines += changed or ([f"=== {name}", *text.splitlines()] if around else [])
    return "\n".join(line for line in lines if line.strip())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=5000, help="how many changes")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first")
    parser.add_argument("--branching", action="store_true", help="with choices, timers, clean-up and paced retries")
    options = parser.parse_args()
    found, end = Found(), options.seed + options.count
    for first in range(options.seed, end, PER_LEDGER):
        known = set(found.failures)
        search(range(first, min(first + PER_LEDGER, end)), found, branching=options.branching)
        news = (text for seed, text in found.failures.items() if seed not in known)
        print(*news, f"{found}, {time.process_time():.0f} s of processor time\n", sep="\n\n", flush=True)
    return bool(found.failures)


if __name__ == "__main__":
    sys.exit(main())

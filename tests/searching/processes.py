"""Searches for a history that breaks a promise: `python -m tests.searching.processes --histories 20000 --seed 1`."""

import argparse
import gc
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from hypothesis.stateful import run_state_machine_as_test

from tests.searching.process_files import company_text, spec_text
from tests.searching.process_forms import FormsGenerator
from tests.searching.process_generator import Generator, two_versions
from tests.searching.process_machine import Processes
from tests.searching.process_stage import Stage

HISTORIES_PER_PROJECT = 10  # past ten, Hypothesis spends most of its examples on near copies of earlier ones
STEPS = 20
FORMS = "-forms"  # ends the name of a project with choices, results, timers and clean-up
MEMORY = Path("/dev/shm")


@contextmanager
def open_stage():
    with (
        tempfile.TemporaryDirectory(dir=MEMORY if MEMORY.is_dir() else None) as folder,
        closing(Stage(Path(folder))) as stage,
        # Hypothesis also draws numbers that it finds in whatever modules are loaded, which no seed would then repeat.
        patch.object(providers, "_get_local_constants", Constants),
        patch.object(providers, "CONSTANTS_CACHE", {}),
    ):
        yield stage


def search(stage, project, counts, *, histories=HISTORIES_PER_PROJECT, shrink=False):
    """Raises at the first history of this project that breaks a promise. The project's name is its seed."""
    stage.load(project, two_versions(Random(project), FormsGenerator if project.endswith(FORMS) else Generator))
    options = settings(
        max_examples=histories,
        stateful_step_count=STEPS,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        deadline=None,
        database=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    try:
        run_state_machine_as_test(seed(project)(lambda: Processes(stage, counts, project)), settings=options)
    except Exception as error:
        error.add_note(account_of(stage))
        error.add_note(f"To see it again: python -m tests.searching.processes --project {project}")
        raise


def account_of(stage):
    versions = stage.versions if "publish 1" in stage.story else stage.versions[:1]
    lines = company_text(versions[0].company).splitlines() if versions[0].company else []
    for number, top in enumerate(versions):
        for spec in (spec for spec in top.family if not number or spec not in versions[0].family):
            calls = [f"{step.name}: {call}" for step in spec.steps for call in step.calls]
            lines += [f"=== version {number}", *filter(None, spec_text(spec).splitlines()), *calls]
    return "\n".join([*lines, "=== history", *stage.story])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--histories", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1, help="different seeds share no project")
    parser.add_argument("--project", help="search only this one, as a failure names it")
    parser.add_argument("--shrink", action="store_true", help="shorten each history that fails, which is slow")
    parser.add_argument("--most-failures", type=int, default=20, help="stop after this many")
    options = parser.parse_args()
    counts, began = Counter(), time.process_time()
    with open_stage() as stage:
        gc.freeze()
        gc.set_threshold(20_000)
        while counts["histories"] < options.histories and counts["failures"] < options.most_failures:
            number, has_forms = divmod(counts["projects"], 2)
            counts["projects"] += 1
            project = options.project or f"{options.seed}-{number + 1}{FORMS * has_forms}"
            try:
                search(stage, project, counts, shrink=options.shrink)
            except Exception as error:  # noqa: BLE001  # it is reported, and the search goes on
                counts["failures"] += 1
                print(f"FAILED after {counts['histories']} histories, in project {project}:")
                print("".join(traceback.format_exception(error)), flush=True)
            if options.project:
                break
    for name, number in sorted({"failures": 0, **counts}.items()):
        print(f"{number:>9,}  {name}")
    print(f"{time.process_time() - began:>9,.0f}  seconds of processor time")
    return 1 if counts["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())

"""The work of compiling grows with a spec's size, and no faster. It is counted in calls, not timed."""

import cProfile
import pstats
import unicodedata

import pytest

from remit.language.words import tidy
from tests.support.library import GOAL, compiled, mistakes


def calls(text):
    with cProfile.Profile() as profile:
        mistakes(lambda: compiled(GOAL + text))
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    "piece",
    ["[a](", "[", "![", "[a](<", "[a](b (", "` ``", "<!-- -->", "*a ", "> # a\nb\n", "Hello there.\n", "1. Listen.\n"],
)
def test_four_times_the_text_is_about_four_times_the_work(piece):
    times = 1_500 // len(piece)
    calls(piece * times)  # fills the caches
    assert calls(piece * times * 4) < 5.5 * calls(piece * times)


def test_a_run_of_accents_is_never_sorted_whole(monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    assert tidy("e\u0301 " + "\u0301\u0316" * 5_000).startswith("\u00e9 ")
    assert max(lengths) == 500


@pytest.mark.parametrize(
    ("label", "bullet", "most"),
    [("Inputs", "n{}: text", 200), ("Always", "`inputs.n{} != ''`", 200), ("Failure", "Conflict: fail", 100)],
)
def test_a_list_is_refused_just_past_its_limit(label, bullet, most):
    def codes(count):
        text = f"## Where We Need to Be\n- `true`\n\n{label}:\n" + "".join(
            f"- {bullet.format(n)}\n" for n in range(count)
        )
        return [code for code, _ in mistakes(lambda: compiled(text))]

    assert (codes(most), codes(most + 1)) == ([], ["too-large"])

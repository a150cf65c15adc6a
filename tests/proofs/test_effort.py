"""A longer spec takes hardly more questions, and no more than a stated effort."""

import pytest

from remit.proofs import obligations, prove, theory
from tests.support.agency import agency, run, spec

NEW = "The client is new"


def fields(count):
    return [f"`client.f{number} == 'a'`" for number in range(count)]


FAILING = {
    "steps": lambda count: spec([NEW], [], [*[run("tidy")] * count, run("qualify")]),
    "later steps": lambda count: spec([], [], [run("sign"), *[run("review")] * count]),
    "assumptions": lambda count: spec([], [], [run("qualify")], assume=fields(count)),
    "goals": lambda count: spec([NEW], fields(count), [run("qualify")]),
    "the last goal": lambda count: spec(fields(count), [*fields(count), NEW], [run("collect")]),
}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    project = agency(tmp_path_factory.mktemp("agency"))
    vocabulary = project.compile_text(spec(["`account == client`"]), "all").facts

    def check(text):
        family = project.family_of_text(text, "trial")
        return prove(family[0], {each.name: each for each in family}, vocabulary)

    return check


@pytest.mark.parametrize("many", FAILING)
def test_twice_the_spec_takes_hardly_more_questions(check, monkeypatch, many):
    asked, ask = [], theory.Theory.ask
    monkeypatch.setattr(theory.Theory, "ask", lambda *args: asked.append(1) or ask(*args))
    monkeypatch.setattr(obligations, "find_example", lambda *args: None)

    def questions(count):
        asked.clear()
        assert check(FAILING[many](count))[0].code.startswith("unproved-")
        return len(asked)

    assert questions(24) <= questions(12) + 2


def test_among_many_steps_it_names_the_one_that_undid_it(check):
    steps = [*[run("review")] * 8, "Wait until the client is new, at most 1 day", *[run("tidy")] * 8, run("qualify")]
    (found,) = check(spec([], [], steps))
    assert "it holds earlier, but step 10," in found.message


def test_past_the_total_effort_nothing_more_is_proved(check, monkeypatch):
    text = spec([], [], [run("collect"), run("welcome")] * 6)
    assert check(text) == []
    monkeypatch.setattr(theory, "TOTAL_EFFORT", 2000)
    (found,) = check(text)
    assert (found.severity, "reached its limit of effort" in found.message) == ("error", True)

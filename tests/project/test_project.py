"""Finding a project, its files and its specs."""

import shutil

import pytest

from remit.errors import InvalidProject, NotFound
from remit.model.settings import Role
from remit.project import Project
from tests.support.library import GOAL, LIBRARY, library, mistakes, write

TRIVIAL = "## Where We Need to Be\n- `true`\n## How We Get There\n"


def project(root, files):
    return Project.find(write(root, {"remit.yaml": "", **files}))


def runs(*names):
    return TRIVIAL + "".join(f"1. Run [it]({name}.spec).\n" for name in names)


def test_a_project_is_found_from_below():
    assert Project.find(LIBRARY / "specs").root == LIBRARY.resolve()


def test_no_project_is_an_error(tmp_path):
    assert mistakes(lambda: Project.find(tmp_path)) == [("no-project", 1)]


def test_yaml_never_changes_a_word():
    expected = Role(members=("no", "on", "007"), respond_within=4 * 3600, fallback="librarians")
    assert library().settings.roles["front desk"] == expected


def test_discovery_passes_over_hidden_folders_environments_and_other_projects(tmp_path):
    others = [".old/b.spec", "env/pyvenv.cfg", "env/c.spec", "other/remit.yaml", "other/d.spec", "._a.spec"]
    assert project(tmp_path, dict.fromkeys(["x/y/a.spec", *others], "")).spec_names() == ["a"]


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(NotFound) as raised:
        library().contract("notfy")
    assert "`notify`" in raised.value.help


def test_a_shared_stem_compiles_only_by_its_path(tmp_path):
    found = project(tmp_path, {"x/a.spec": TRIVIAL, "y/a.spec": TRIVIAL, "b.spec": runs("a"), "y/c.spec": runs("a")})
    assert mistakes(lambda: found.contract("a")) == [("ambiguous-spec", 1)]
    assert mistakes(lambda: found.contract("b")) == [("ambiguous-spec", 4)]
    assert found.contract("x/a.spec").file == "x/a.spec"
    assert [contract.file for contract in found.family("c")] == ["y/c.spec", "y/a.spec"]


def test_a_childs_meaning_is_part_of_its_parents_version(tmp_path):
    def version(child):
        return project(tmp_path, {"a.spec": runs("b"), "b.spec": child}).contract("a").version

    assert version(TRIVIAL) == version("# Reworded\n" + TRIVIAL) != version(TRIVIAL.replace("true", "1 == 1"))


def test_a_tools_declarations_are_part_of_the_version(tmp_path):
    root = shutil.copytree(LIBRARY, tmp_path / "library")
    tools = (root / "tools.py").read_text().replace('changes=["notices"]', 'changes=["notices"], idempotent=True')
    changed = Project.find(write(root, {"tools.py": tools}))
    assert changed.contract("notify").version != library().contract("notify").version
    assert changed.contract("fine").version == library().contract("fine").version


def test_a_cycle_is_an_error_from_every_spec_on_it(tmp_path):
    found = project(tmp_path, {"a.spec": runs("b"), "b.spec": runs("c"), "c.spec": runs("a")})
    assert [mistakes(lambda name=name: found.contract(name)) for name in "abc"] == [[("cycle", 4)]] * 3


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_specs_nest_ten_deep_and_no_more(tmp_path, order):
    chain = {f"s{n}.spec": runs(*[f"s{n + 1}"] * 6) for n in range(10)}
    found = project(tmp_path, {**chain, "s10.spec": TRIVIAL})
    codes = {n: {code for code, _ in mistakes(lambda n=n: found.contract(f"s{n}"))} for n in order}
    assert codes == {0: {"too-deep"}, 1: set()}


def test_included_files_merge_and_keep_their_own_places(tmp_path):
    files = {
        "remit.yaml": "include: [words/*.yaml]\nconditions: {It is fine: 'true'}",
        "words/a.yaml": "include: ../remit.yaml\nconditions:\n  It is good: 1 == 1\nroles: {desk: [ida]}",
        "a.spec": "## Where We Need to Be\n- It is fine.\n- It is good.",
    }
    found = project(tmp_path, files)
    assert [goal.condition.check.source for goal in found.contract("a").goals] == ["true", "1 == 1"]
    assert found.settings.members("desk") == ("ida",)
    with pytest.raises(InvalidProject, match=r"words/b.yaml:2: error\[repeated-key\].* words/a.yaml:3"):
        project(tmp_path, {**files, "words/b.yaml": "conditions:\n  It is good: 'false'"})


BOMB = "a0: &a0 [x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (BOMB, "too-large"),
        ("#" * 3_000_000, "too-large"),
        ("[" * 100 + "]" * 100, "too-deep"),
        ("a: &a [*a]", "bad-yaml"),
    ],
    ids=["aliases", "size", "nesting", "recursion"],
)
def test_yaml_past_a_limit_is_refused(tmp_path, text, code):
    assert [found for found, _ in mistakes(lambda: project(tmp_path, {"remit.yaml": text}))] == [code]


def test_a_file_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "a.spec").write_text(TRIVIAL, encoding="utf-16")
    assert mistakes(lambda: project(tmp_path, {}).contract("a")) == [("unreadable-file", 1)]


def test_check_reports_every_spec_and_returns_the_sound_ones(tmp_path):
    contracts, diagnostics = project(tmp_path, {"a.spec": "", "b.spec": TRIVIAL, "c.spec": runs("a", "z")}).check()
    assert [contract.name for contract in contracts] == ["b"]
    assert [(found.file, found.code) for found in diagnostics] == [("a.spec", "no-goal"), ("c.spec", "unknown-spec")]


def test_check_includes_the_proofs(tmp_path):
    impossible = "## Where We Are\n- `inputs.n > 2`\n- `inputs.n < 1`\n\nInputs:\n- n: number\n" + TRIVIAL
    assert "contradiction" in [found.code for found in project(tmp_path, {"a.spec": impossible}).check()[1]]


def test_a_step_that_is_nearly_a_phrase_or_not_permitted_is_a_warning(tmp_path):
    spec = write(tmp_path, {"near.spec": GOAL + "1. Tell the membr.\n2. Charge 5.\n"}) / "near.spec"
    found = {(found.severity, found.code, found.line) for found in library().check([spec])[1]}
    assert found >= {("warning", "unresolved-step", 7), ("warning", "unpermitted-step", 8)}


def test_no_break_spaces_from_a_web_page_read_as_spaces(tmp_path):
    pasted = "roles:\n  desk:\n    - ida\ntimezone: Europe/Oslo\n".replace(" ", "\u00a0")
    settings = project(tmp_path, {"remit.yaml": pasted}).settings
    assert (settings.members("desk"), settings.timezone) == (("ida",), "Europe/Oslo")


@pytest.mark.parametrize("stray", ["._a.yaml", ".#a.yaml", "~$a.yaml", "a.yaml~", "a.yaml.orig", "__MACOSX/a.yaml"])
def test_a_pattern_passes_over_what_macos_and_editors_leave(tmp_path, stray):
    files = {"remit.yaml": "include: [words/**/*]", "words/a.yaml": "roles: {desk: [ida]}", f"words/{stray}": "\0\5\26"}
    assert list(project(tmp_path, files).settings.roles) == ["desk"]

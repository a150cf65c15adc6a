"""A spec that uses nothing new keeps its version."""

from contextlib import closing

import pytest

from remit.project import Project
from tests.upgrades.recordings import HERE, RELEASE, keep, of_each_release, sources, write_sources

ROOT = HERE.parents[1]
RECORDED = of_each_release("versions")


def versions(root):
    with closing(Project.find(root)) as project:
        return {name: project.contract(name).version for name in project.spec_names()}


@pytest.mark.parametrize(
    ("release", "folder"), [(name, folder) for name in RECORDED for folder in RECORDED[name]["versions"]]
)
def test_each_spec_as_it_was_released_has_the_same_version(release, folder, tmp_path, program):
    if folder == "specs/git":
        program("uvx")
    write_sources(tmp_path, RECORDED[release]["files"])
    assert versions(tmp_path / folder) == RECORDED[release]["versions"][folder]


def test_record_versions(recording, tmp_path):
    """The examples, and the specs that between them use every sentence of the language."""
    files = {f"specs/{name}": text for name, text in sources(ROOT / "specs").items()}
    files |= {f"language/{name}": text for name, text in sources(ROOT / "tests/language/library").items()}
    files |= {f"language/specs/{name}": text for name, text in sources(ROOT / "tests/language/good").items()}
    files = {name: text.replace("../library/specs/", "") for name, text in files.items()}
    write_sources(tmp_path, files)
    folders = sorted(path.parent.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("remit.yaml"))
    found = {folder: versions(tmp_path / folder) for folder in folders}
    keep(HERE / f"versions/{RELEASE}.json.xz", {"files": files, "versions": found})

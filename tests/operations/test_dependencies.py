"""What Remit depends on can be installed together, in any order."""

from collections import defaultdict
from importlib.metadata import distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def test_no_dependency_overwrites_the_files_of_another_package():
    ours = {canonicalize_name(Requirement(line).name) for line in requires("remit")}
    versions = defaultdict(dict)
    for package in distributions():
        name = canonicalize_name(package.name)
        for file in package.files or ():
            if file.hash and file.suffix == ".py":
                versions[str(file)][name] = file.hash.value
    clashes = {
        tuple(sorted(owners)) for owners in versions.values() if ours & owners.keys() and len(set(owners.values())) > 1
    }
    assert clashes == set()

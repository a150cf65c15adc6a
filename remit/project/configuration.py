"""Reading remit.yaml and the files that it includes."""

from dataclasses import dataclass, field
from pathlib import Path

from remit.language.mistakes import Mistake, Place, Report, quote
from remit.language.strict_yaml import Node, read_yaml, unknown_key
from remit.language.vocabulary import SECTIONS, Vocabulary, read_vocabulary
from remit.model.settings import Settings
from remit.project.files import CONFIGURATION, matching, read_text, shown
from remit.project.settings import read_settings
from remit.tools.watch import Watch, stamp

LARGEST_FILE = 2 * 1024 * 1024  # bytes
MOST_FILES = 1_000
MERGED = (*SECTIONS, "roles")


@dataclass
class Configuration:
    vocabulary: Vocabulary
    tools: list[Node]
    report: Report
    whole: bool  # every part of every file was understood, so that specs can be checked without false alarms
    watch: Watch


def read_configuration(root: Path, added: dict[str, Node] | None = None) -> Configuration:
    """`added` holds sections to read as if a file with them were included."""
    files = _Files(root)
    files.read_all()
    for name, node in (added or {}).items():
        files.take(name, node, root / CONFIGURATION)
    settings = read_settings(files.settings, files.sections["roles"], files.report)
    vocabulary = read_vocabulary(files.sections, settings, files.report)
    return Configuration(vocabulary, files.tools, files.report, files.whole, files.watch)


@dataclass
class _Files:
    root: Path
    report: Report = field(default_factory=Report)
    sections: dict[str, dict[str, Node]] = field(default_factory=lambda: {name: {} for name in MERGED})
    settings: dict[str, Node] = field(default_factory=dict)
    tools: list[Node] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    whole: bool = True
    watch: Watch = field(default_factory=Watch)

    def read_all(self) -> None:
        self.watch.add_file(self.root / CONFIGURATION)
        self.paths.append(self.root / CONFIGURATION)
        for path in self.paths:  # grows as files are included
            file, entries = shown(path, self.root), None
            with self.report.at(Place(file, 1)):
                entries = read_yaml(read_text(path, LARGEST_FILE), file, self.report).entries()
            before = len(self.report.diagnostics)
            for name, node in (entries or {}).items():
                with self.report.at(node.place):
                    self.take(name, node, path)
            self.whole &= entries is not None and len(self.report.diagnostics) == before

    def take(self, name: str, node: Node, path: Path) -> None:
        if name == "include":
            for item in node.items():
                with self.report.at(item.place):
                    self.include(item.text(), path.parent)
        elif name == "tools":
            self.tools += node.items()
        elif name in MERGED:
            for entry, value in node.entries().items():
                self.add(self.sections[name], entry, value)
        elif name in Settings.model_fields:
            self.add(self.settings, name, node)
        else:
            raise unknown_key(name, node, dict.fromkeys(["tools", *MERGED, "include", *Settings.model_fields]))

    def add(self, entries: dict[str, Node], name: str, node: Node) -> None:
        if entries.setdefault(name, node) is not node:
            message = f"{quote(name)} is already defined at {entries[name].place}"
            self.report.error(node.place, "repeated-key", message, "keep one of the two")

    def include(self, pattern: str, folder: Path) -> None:
        """A file that is included twice, or includes its includer, is read once."""
        self.watch.add((folder, pattern), lambda: {path: stamp(path) for path in matching(folder, pattern)})
        found = matching(folder, pattern)
        if not found:
            help = "give a path from the folder of the file that includes it"
            raise Mistake("unreadable-file", f"there is no file {quote(pattern)} to include", help)
        for path in sorted(path.resolve() for path in found):
            if path not in self.paths:
                if len(self.paths) >= MOST_FILES:
                    raise Mistake("too-large", f"more than {MOST_FILES:,} files are included", "merge some")
                self.paths.append(path)

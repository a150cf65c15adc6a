"""Reading remit.yaml and the files that it includes."""

from pathlib import Path

from remit.language.mistakes import Mistake, Place, Report, quote
from remit.language.strict_yaml import Node, read_yaml, unknown_key
from remit.language.vocabulary import SECTIONS, read_vocabulary
from remit.model.settings import Settings
from remit.project.files import CONFIGURATION, matching, read_text, shown
from remit.project.settings import read_settings
from remit.tools.watch import Watch, stamp

LARGEST_FILE = 2 * 1024 * 1024  # bytes
MOST_FILES = 1_000
MERGED = (*SECTIONS, "roles")


class Configuration:
    def __init__(self, root: Path, added: dict[str, Node] | None = None) -> None:
        """`added` holds sections to read as if a file with them were included."""
        self.tools: list[Node] = []
        self.report = Report()
        self.whole = True  # every part of every file was understood, so that specs can be checked without false alarms
        self.watch = Watch()
        self._sections: dict[str, dict[str, Node]] = {name: {} for name in MERGED}
        self._settings: dict[str, Node] = {}
        self._paths = [root / CONFIGURATION]
        self._read_files(root)
        for name, node in (added or {}).items():
            self._take(name, node, root / CONFIGURATION)
        settings = read_settings(self._settings, self._sections["roles"], self._sections["people"], self.report)
        self.vocabulary = read_vocabulary(self._sections, settings, self.report)

    def place_of(self, setting: str, entry: str | None = None) -> Place:
        node = self._settings[setting]
        return (node if entry is None else node.entries()[entry]).place

    def _read_files(self, root: Path) -> None:
        self.watch.add_file(root / CONFIGURATION)
        for path in self._paths:  # grows as files are included
            file, entries = shown(path, root), None
            with self.report.at(Place(file, 1)):
                entries = read_yaml(read_text(path, LARGEST_FILE), file, self.report).entries()
            before = len(self.report.diagnostics)
            for name, node in (entries or {}).items():
                with self.report.at(node.place):
                    self._take(name, node, path)
            self.whole &= entries is not None and len(self.report.diagnostics) == before

    def _take(self, name: str, node: Node, path: Path) -> None:
        if name == "include":
            for item in node.items():
                with self.report.at(item.place):
                    self._include(item.text(), path.parent)
        elif name == "tools":
            self.tools += node.items()
        elif name in MERGED:
            for entry, value in node.entries().items():
                self._add(self._sections[name], entry, value)
        elif name in Settings.model_fields:
            self._add(self._settings, name, node)
        else:
            raise unknown_key(name, node, dict.fromkeys(["tools", *MERGED, "include", *Settings.model_fields]))

    def _add(self, entries: dict[str, Node], name: str, node: Node) -> None:
        if entries.setdefault(name, node) is not node:
            message = f"{quote(name)} is already defined at {entries[name].place}"
            self.report.error(node.place, "repeated-key", message, "keep one of the two")

    def _include(self, pattern: str, folder: Path) -> None:
        """A file that is included twice, or includes its includer, is read once."""
        self.watch.add((folder, pattern), lambda: {path: stamp(path) for path in matching(folder, pattern)})
        found = matching(folder, pattern)
        if not found:
            help = "give a path from the folder of the file that includes it"
            raise Mistake("unreadable-file", f"there is no file {quote(pattern)} to include", help)
        for path in sorted(path.resolve() for path in found):
            if path not in self._paths:
                if len(self._paths) >= MOST_FILES:
                    raise Mistake("too-large", f"more than {MOST_FILES:,} files are included", "merge some")
                self._paths.append(path)

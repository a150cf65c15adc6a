"""Importing a project's tools module."""

import ast
import hashlib
import importlib
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from remit.tools.decorators import mark_of
from remit.tools.imported import imported_by
from remit.tools.secrets import scrub
from remit.tools.toolbox import ToolError
from remit.tools.watch import Watch

_lock = threading.RLock()
_neighbours: dict[str, Path] = {}  # a module that was imported from beside a tools file -> that folder


def load_module(name: str, root: Path, watch: Watch) -> ModuleType:
    """`name` is a file, relative to the project's folder, or an importable module."""
    file = root / (name if name.endswith(".py") else f"{name}.py")
    watch.add_file(file)
    path = file.resolve()
    is_file = path.is_file()
    if not is_file and (name.endswith(".py") or not all(part.isidentifier() for part in name.split("."))):
        raise ToolError(f"there is no file `{name}`", "give its path from the folder of remit.yaml")
    folder = path.parent if is_file else root.resolve()
    imported = imported_by(root.resolve())
    watch.add(imported, imported.version)
    try:
        with _lock, _importable(folder), imported.loading(folder):
            return _execute(path) if is_file else importlib.import_module(name)
    except ToolError:
        raise
    except (Exception, SystemExit) as error:
        raise _explain(error, name, folder, path if is_file else None) from error


def _execute(path: Path) -> ModuleType:
    module = ModuleType(f"remit_tools_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    tree = ast.parse(path.read_bytes(), str(path))
    sys.modules[module.__name__] = module  # dataclasses and pydantic look their module up
    defined = {
        node.name: node.lineno
        for node in tree.body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)  # the last of each name
    }
    exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.lineno != defined[node.name]:
            marks = {ast.unparse(each).partition("(")[0].rpartition(".")[2] for each in node.decorator_list}
            if marks & {"read", "effect"} or ("overload" not in marks and mark_of(getattr(module, node.name, None))):
                message = f"`{node.name}` is defined twice, here and on line {node.lineno}"
                raise ToolError(message, "rename or remove one of them", str(path), defined[node.name])
    return module


@contextmanager
def _importable(folder: Path) -> Iterator[None]:
    """The folder comes first during the import, and last afterwards, where it can't shadow Remit's own imports."""
    for name in [name for name, home in _neighbours.items() if home != folder]:
        del _neighbours[name]
        sys.modules.pop(name, None)  # another project's `helpers` is not this one's
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:] = [*(entry for entry in sys.path if entry != str(folder)), str(folder)]
        for name in set(sys.modules) - before:
            top = folder / name.partition(".")[0]
            module = vars(sys.modules[name]) if isinstance(sys.modules[name], ModuleType) else {}
            place = Path(module.get("__file__") or next(iter(module.get("__path__", ())), ""))
            if top.name != "remit" and (place == top.with_suffix(".py") or place.is_relative_to(top)):
                _neighbours[name] = folder


def _explain(error: BaseException, name: str, folder: Path, path: Path | None) -> ToolError:
    if isinstance(error, SyntaxError):
        file = error.filename or (str(path) if path else None)
        return ToolError(f"`{name}` is not valid Python: {error.msg}", None, file, error.lineno)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.name == "<module>" or Path(frame.filename) == path
    ]
    own = [
        each for each in frames if Path(each.filename).is_relative_to(folder) and "site-packages" not in each.filename
    ]
    frame = own[-1] if own else next(iter(frames), None)
    help = None
    if isinstance(error, SystemExit):
        help = 'put what should run only as a script under `if __name__ == "__main__":`'
    elif isinstance(error, ModuleNotFoundError):
        help = f"check the name, or install `{error.name}` in the environment that Remit runs in"
    message = scrub(f"importing `{name}` raised {type(error).__name__}: {error}")
    return ToolError(message, help, frame.filename if frame else None, frame.lineno if frame else None)

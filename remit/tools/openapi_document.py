"""Reading an OpenAPI 3 or Swagger 2 document, with the files beside it, and listing its operations."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from remit.language.mistakes import Mistake, Report
from remit.language.strict_yaml import Bounds, core_value, read_yaml
from remit.model.base import Json, JsonObject
from remit.model.schema import Document
from remit.tools.toolbox import ToolError
from remit.tools.watch import Watch

MAX_BYTES = 32 * 2**20
YAML_BOUNDS = Bounds(values=3_000_000, characters=64_000_000, depth=100)
_METHODS = ("get", "post", "put", "patch", "delete")


@dataclass(frozen=True)
class Route:
    """An operation as its document has it."""

    name: str
    method: str
    path: str
    item: JsonObject  # what all the methods of its path share
    operation: JsonObject
    document: Document  # that holds it, which may be a file beside `api`
    api: JsonObject


def open_document(path: Path, root: Path, watch: Watch) -> Document:
    """A `$ref` may lead to a file in the project or in the document's own folder. No URL is ever fetched."""
    watch.add_file(path)  # it may be a link that is pointed elsewhere
    path = path.resolve()

    @cache
    def document_at(file: Path) -> Document:
        watch.add_file(file)
        return Document(_read(file), file.as_uri(), beside)

    def beside(uri: str) -> Document:
        parts = urlsplit(uri)
        if parts.scheme != "file" or parts.netloc:
            raise ValueError(f"a `$ref` points at {uri}, and Remit fetches nothing; save it beside the document")
        file = Path(url2pathname(parts.path)).resolve()
        if not (file.is_relative_to(path.parent) or file.is_relative_to(root.resolve())):
            raise ValueError(f"a `$ref` points at `{file.name}`, outside the project and the document's folder")
        return document_at(file)

    document = document_at(path)
    api = document.contents if isinstance(document.contents, dict) else {}
    if not (str(api.get("openapi")).startswith("3") or str(api.get("swagger")).startswith("2")):
        help = "it must have `openapi: 3.x` or `swagger: '2.0'`"
        raise ToolError("this is not an OpenAPI 3 or Swagger 2 document", help, str(path))
    return document


def routes_in(document: Document) -> Iterator[Route]:
    paths, holder = document.resolved(document.contents.get("paths") or {})
    parameters = 0
    for path, written in paths.items():
        if path.startswith("/"):
            item, item_holder = holder.resolved(written or {})
            for method in (method for method in item if method in _METHODS):
                operation, own = item_holder.resolved(item[method])
                name = re.sub(r"[^A-Za-z0-9_-]+", "_", str(operation.get("operationId") or f"{method} {path}"))
                parameters += len(item) + len(item.get("parameters") or ())
                if parameters > YAML_BOUNDS.values:
                    raise ValueError(f"with each `$ref` written out, its paths hold over {YAML_BOUNDS.values:,} values")
                shared = item | {"parameters": [item_holder.resolved(each) for each in item.get("parameters") or ()]}
                yield Route(name.strip("_"), method, path, shared, operation, own, document.contents)


def _read(path: Path) -> Json:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ToolError(f"`{path.name}` is larger than {MAX_BYTES // 2**20} MB", "keep only the paths that you use")
        text = path.read_text(encoding="utf-8-sig")
        return json.loads(text) if path.suffix.lower() == ".json" else _yaml(text, str(path))
    except OSError as error:
        help = "`spec`, and each file that a `$ref` names, is a file in the project"
        raise ToolError(f"can't read `{path.name}`: {error.strerror}", help) from error
    except UnicodeDecodeError as error:
        raise ToolError("this is not UTF-8 text", "save it as UTF-8", str(path)) from error
    except json.JSONDecodeError as error:
        raise ToolError(f"this is not valid JSON: {error.msg}", None, str(path), error.lineno) from error
    except (ValueError, RecursionError) as error:
        raise ToolError(f"this can't be read: {error}", None, str(path)) from error


def _yaml(text: str, file: str) -> Json:
    report = Report()
    try:
        node = read_yaml(text, file, report, bounds=YAML_BOUNDS)
    except Mistake as mistake:
        raise ToolError(mistake.message, mistake.help, file, mistake.place and mistake.place.line) from None
    for problem in report.diagnostics:
        raise ToolError(problem.message, problem.help, file, problem.line)
    return node.data(core_value)

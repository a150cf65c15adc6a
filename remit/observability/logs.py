"""Logs as one JSON object a line, with REMIT_LOG_FORMAT=json."""

import json
import logging
import os
import traceback
from datetime import UTC, datetime

from remit.errors import UsageError
from remit.observability.moves import MoveReport

VARIABLE = "REMIT_LOG_FORMAT"
log = logging.getLogger("remit.moves")


def wants_json() -> bool:
    return _format() == "json"


def check_format() -> None:
    if _format() not in ("json", "text"):
        raise UsageError(f"{VARIABLE} is `{_format()}`", help="set it to json or text")


def json_line(level: str, logger: str, message: str, **fields: object) -> str:
    time = datetime.now(UTC).isoformat(timespec="milliseconds")
    return json.dumps({"time": time, "level": level, "logger": logger, "message": message} | fields)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from remit.tools.secrets import scrub  # every command imports this module, and most need no tools

        fields = dict(getattr(record, "remit", {}))
        if record.exc_info and record.exc_info[1]:
            fields["exception"] = scrub("".join(traceback.format_exception(record.exc_info[1])))
        return json_line(record.levelname.lower(), record.name, scrub(record.getMessage()), **fields)


def log_move(report: MoveReport) -> None:
    fields = {name: getattr(report, name) for name in ("run", "spec", "move", "attempt", "state", "error")}
    level, verb = (logging.WARNING, "failed") if report.error else (logging.INFO, "made")
    log.log(level, "move %s", verb, extra={"remit": fields | {"seconds": round(report.seconds, 4)}})


def _format() -> str:
    return os.environ.get(VARIABLE, "").strip().lower() or "text"

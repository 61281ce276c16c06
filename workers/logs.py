"""Logs as one JSON object a line, on standard error."""

import json
import logging
import re
from datetime import UTC, datetime
from typing import Any

from celery import signals
from redis import RedisError

_DETAILS = ("job", "batch", "stage", "seconds")
_PASSWORD = re.compile(r"(://[^:/@\s]*:)[^@\s]+(?=@)|(password=)[^&\s]+")


class JsonLines(logging.Formatter):
    def formatException(self, info: Any) -> str:
        """An outage of the broker is no fault of the program, so it gets no traceback."""
        return str(info[1]) if isinstance(info[1], RedisError) else super().formatException(info)

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": _PASSWORD.sub(r"\1\2***", super().format(record).strip()),
        }
        return json.dumps(
            entry | {name: getattr(record, name) for name in _DETAILS if hasattr(record, name)}
        )


@signals.setup_logging.connect
def log_as_json(**_: Any) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("pipeline", "workers"):
        logging.getLogger(name).setLevel(logging.INFO)

"""Logs as one JSON object a line, on stderr."""

import json
import logging
import re
from datetime import UTC, datetime

# Nothing logs these on purpose; this guards against a library that quotes them in an error.
SECRETS = re.compile(r"\bgh[a-z]_[\w.-]+|\beyJ[\w-]+\.[\w.-]+|-----BEGIN[^\"]*|(?<=://)[^/\s@\"]+(?=@)")
CHATTY_LIBRARIES = ("alembic", "apscheduler", "dbos", "github", "waitress")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        } | getattr(record, "fields", {})
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(
            {k: SECRETS.sub("[hidden]", v) if isinstance(v, str) else v for k, v in entry.items()}
        )


def configure_logs() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in CHATTY_LIBRARIES:
        library = logging.getLogger(name)
        library.setLevel(logging.WARNING)
        library.handlers = [logging.NullHandler()]  # Or some would add a handler in their own format.
    for name in ("waitress.queue", "apscheduler.scheduler"):  # These warn of ordinary load.
        logging.getLogger(name).setLevel(logging.ERROR)

"""Speaking to the runner, which takes commands from what a step prints."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.views.github.checks import Content

MOST_ANNOTATIONS = 10  # GitHub shows no more of one level for a step.


@contextmanager
def commands_stopped() -> Iterator[None]:
    """An error may quote a stranger's text. So after one, commands stay stopped for its traceback."""
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}", flush=True)
    yield
    print(f"::{resume}::", flush=True)


def annotate(level: str, message: str, **properties: object) -> None:
    stated = (
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    print(f"::{level} {','.join(stated)}::{_escape(message)}")


def publish(check: Content) -> None:
    """The App's check run, as a job summary and annotations."""
    output = check["output"]
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8", errors="replace") as summary:
        summary.write(f"## Commit risk\n\n{output['summary']}\n")
    for note in output.get("annotations", [])[:MOST_ANNOTATIONS]:
        place = {"file": note["path"], "line": note["start_line"], "endLine": note["end_line"]}
        level = "notice" if note["annotation_level"] == "notice" else "warning"
        annotate(level, note["message"], **place, title=note["title"])


def _escape(text: str) -> str:
    # The runner looks for its older form of command, ##[name], anywhere in a line.
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "## [")

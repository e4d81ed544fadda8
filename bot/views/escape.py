"""Commit messages, paths and names are strangers' text. These keep it text wherever it is shown."""

from collections.abc import Callable

from bot.quoting import code_span as code_span
from bot.quoting import plain as plain
from bot.quoting import table_cell as table_cell

CommitUrl = Callable[[str], str] | None

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_cell(text: str) -> str:
    """A cell that neither a spreadsheet nor a terminal will run."""
    line = plain(text)
    return f"'{line}" if line.startswith(FORMULA_STARTS) else line


def clip_bytes(text: str, limit: int) -> str:
    """At most `limit` bytes of UTF-8, ending on a whole line so that no quotation is left open."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= limit:
        return text
    ellipsis = "\n\n…".encode()
    return (encoded[: limit - len(ellipsis)].rpartition(b"\n")[0] + ellipsis).decode()


def commit_link(sha: str, commit_url: CommitUrl) -> str:
    return f"[`{sha[:7]}`]({commit_url(sha)})" if commit_url else f"`{sha[:7]}`"

"""Quoting strangers' text inside a sentence, so that it is safe in a terminal and in Markdown."""

import re

# Control characters, line separators, bidirectional overrides and the stand-ins for undecodable bytes.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def plain(text: str, limit: int | None = None) -> str:
    """One line without control characters, of at most `limit` characters."""
    line = UNPRINTABLE.sub(" ", text).strip()
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def code_span(text: str, limit: int = 100, in_table: bool = False) -> str:
    """Markdown in which nothing links, mentions or embeds. A table cell also needs its bars escaped."""
    line = plain(text, limit)
    if not line:
        return "(empty)"
    if in_table:
        line = table_cell(line)
    longest = max(map(len, re.findall("`+", line)), default=0)
    fence, padding = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def table_cell(markdown: str) -> str:
    # Renderers disagree on a backslash before an escaped bar, so none is left directly before one.
    return markdown.replace("\\|", "\\ |").replace("|", "\\|")

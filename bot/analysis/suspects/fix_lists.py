"""Files that list fixes: PySZZ's JSON, or one commit id a line."""

import json
import re
from pathlib import Path
from typing import Any

from bot.errors import EmblemError
from bot.sheets import read_text

FIX_KEY = "fix_commit_hash"
COMMIT_ID = re.compile(r"[0-9a-f]{4,64}", re.IGNORECASE)
# The id may be quoted, and followed by other cells or by a subject, as `git log --oneline` prints it.
LINE_START = re.compile(r"""[\s"',;|]*([0-9a-f]{7,64}|[0-9a-f]{4,6}$)(?![^\s"',;|])""", re.IGNORECASE)


def read_fix_list(path: Path) -> list[dict[str, Any]]:
    """PySZZ's entries, each with a well-formed `fix_commit_hash`."""
    content = read_text(path)
    entries = (
        _from_json(path, content) if content.lstrip().startswith(("[", "{")) else _from_lines(path, content)
    )
    if not entries:
        raise EmblemError(f"{path} names no commits; give PySZZ's JSON, or one commit id a line")
    return entries


def _from_json(path: Path, content: str) -> list[dict[str, Any]]:
    try:
        entries = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise EmblemError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise EmblemError(f"{path} must hold a list of entries, each with {FIX_KEY}")
    for number, entry in enumerate(entries, start=1):
        sha = entry.get(FIX_KEY) if isinstance(entry, dict) else None
        if not isinstance(sha, str) or not COMMIT_ID.fullmatch(sha.strip()):
            raise EmblemError(f"{path}, entry {number}: {FIX_KEY} must be a commit id")
    return [entry | {FIX_KEY: entry[FIX_KEY].strip()} for entry in entries]


def _from_lines(path: Path, content: str) -> list[dict[str, Any]]:
    entries = []
    for number, line in enumerate(content.splitlines(), start=1):
        line = line.strip().strip("\"',;|")
        if found := LINE_START.match(line):
            entries.append({FIX_KEY: found[1]})
        elif line.strip() and not line.startswith("#") and (entries or re.search("[0-9a-fA-F]{7}", line)):
            # Only a title or a header, above the first id, is passed over.
            raise EmblemError(f"{path}, line {number}: {line[:50]!r} does not start with a commit id")
    return entries

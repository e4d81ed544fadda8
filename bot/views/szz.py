"""SZZ links as CSV, and as PySZZ's JSON."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from bot.analysis.suspects.tracing import Suspect
from bot.views.tables import to_json, write_csv


def suspects_csv(suspects: Sequence[Suspect]) -> str:
    return write_csv(Suspect._fields, (s._replace(confidence=round(s.confidence, 3)) for s in suspects))


def suspects_json(entries: Sequence[tuple[str, dict[str, Any]]], suspects: Sequence[Suspect]) -> str:
    introducers = defaultdict(list)
    for suspect in suspects:
        introducers[suspect.fix_sha].append(suspect.introducer_sha)
    return to_json([entry | {"inducing_commit_hash": introducers[sha]} for sha, entry in entries])

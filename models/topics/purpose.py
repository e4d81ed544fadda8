"""Whether a commit that is not a fix adds something (adaptive) or improves what is there (perfective).

A linear model, fitted by benchmarks/fit_purpose.py on the types that developers declared.
"""

import json
import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

from models.message import parse_message
from models.references import without_tickets
from models.topics.tags import Tags, stems

CORRECTIVE, ADAPTIVE, PERFECTIVE = MAIN_TYPES = ("corrective", "adaptive", "perfective")
WEIGHTS_FILE = "purpose_weights.json"
INTERCEPT = "(intercept)"

# In "ofproto: Add meters" the verb that tells comes after the name of the component.
_COMPONENT = re.compile(r"^\W*(?:\S+: +){0,3}")


def clues(message: str, tags: Tags) -> set[str]:
    subject, body, _ = parse_message(message)
    said = stems(_COMPONENT.sub("", without_tickets(subject)))
    return {
        INTERCEPT,
        *said,
        *map(" ".join, pairwise(said)),
        *(f"first:{word}" for word in said[:1]),
        *(f"body:{word}" for word in stems(body)),
        *(f"type:{name}" for name in tags.change),
        f"first type:{tags.change[0]}",
        f"first types:{'+'.join(tags.change[:2])}",
    }


def purpose(message: str, tags: Tags, changes_only_tests_or_docs: bool = False) -> str:
    declared = parse_message(message).declared
    # A declared fix that people or the fix model overruled says nothing about which of the two it is.
    if declared and declared.type != "fix":
        return ADAPTIVE if declared.type == "feat" else PERFECTIVE
    if changes_only_tests_or_docs:
        return PERFECTIVE
    weights = _weights()
    return ADAPTIVE if sum(weights.get(clue, 0) for clue in clues(message, tags)) > 0 else PERFECTIVE


@cache
def _weights() -> dict[str, int]:
    """Thousandths of log-odds. Whole numbers add up to the same sum in any order."""
    return json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_bytes())

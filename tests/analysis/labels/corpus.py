"""Made-up commit messages with known labels."""

import csv
import random

from models.fixes.default import DefaultLabeller
from models.fixes.prior import shipped_prior
from models.fixes.terms import Example

PARTS = ("parser", "cache", "router", "logger", "socket", "widget", "sampler", "buffer", "solver", "printer")
CASES = ("empty input", "long names", "unicode paths", "nested lists", "zero values", "late replies")
FIXES = ("Fix crash in {part} on {case}", "Fixed wrong {part} result for {case}", "Handle {case} in {part}")
OTHERS = (
    "Add {part} option for {case}",
    "Refactor {part} around {case}",
    "Update {part} notes on {case}",
    "Fix spacing of {case} in {part}",
    "Document {case} for the {part}",
    "Speed up {part} with {case}",
)


def corpus(size, seed=0):
    """Keywords miss one kind of fix here, and mistake one other kind for a fix."""
    draw = random.Random(seed)
    templates = [draw.choice(FIXES + OTHERS) for _ in range(size)]
    messages = [template.format(part=draw.choice(PARTS), case=draw.choice(CASES)) for template in templates]
    return messages, [template in FIXES for template in templates]


def labeller_for(messages, answers=None):
    prior = shipped_prior()
    return DefaultLabeller(prior, prior.matrix(prior.encode(map(Example, messages))), answers or {})


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def parse_csv(text):
    return list(csv.DictReader(text.splitlines()))


def commit_all(repo, messages):
    return [repo.commit(message, {f"src/m{n}.py": f"value = {n}\n"}) for n, message in enumerate(messages)]

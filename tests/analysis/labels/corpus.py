"""Made-up commit messages with known labels."""

import csv
import random

from models.fixes.default import DefaultLabeller
from models.fixes.prior import shipped_prior
from models.fixes.terms import Diff, Example

PARTS = ("parser", "cache", "router", "logger", "socket", "widget", "sampler", "buffer", "solver", "printer")
CASES = ("empty input", "long names", "unicode paths", "nested lists", "zero values", "late replies")
FIXES = ("Fix crash in {part} on {case}", "Fixed wrong {part} result for {case}", "Handle {case} in {part}")
OTHERS = (
    "Add {part} option for {case}",
    "Refactor {part} around {case}",
    "Update {part} notes on {case}",
    "Fix typo about {case} in {part}",
    "Document {case} for the {part}",
    "Speed up {part} with {case}",
)
HARD_TO_CALL = (
    "Correct rounding",
    "Keep the order of keys",
    "Skip hidden folders",
    "Reset the counter",
    "Work around the slow mirror",
    "Check the size first",
    "Preserve the query string",
    "Handle long names",
    "Avoid a second lookup",
    "Ignore the locale",
    "Respect the time zone",
    "Normalize line ends",
    "Validate the port",
    "Escape the title",
    "Clear the queue on exit",
    "Restore the old default",
    "Ensure sorted output",
    "Resolve links early",
    "Reject huge uploads",
    "Guard the shared list",
    "Prevent a second login",
    "Don't retry on shutdown",
    "Treat nested lists alike",
    "Pad empty rows",
)
ONE_LINE = Diff(1, 1, ["src/a.py"], ["production"], changes_product=True)


def unclear_messages():
    """Those that the shipped prior is least sure about first, whatever its weights are today."""
    prior = shipped_prior()
    logits = prior.logits(prior.encode(Example(message, ONE_LINE) for message in HARD_TO_CALL))
    # Generated histories say "fix" when they fix, which counts against these.
    return [HARD_TO_CALL[index] for index in abs(logits - 0.1).argsort()]


def corpus(size, seed=0):
    """Keywords miss one kind of fix here, and mistake one other kind for a fix."""
    draw = random.Random(seed)
    templates = [draw.choice(FIXES + OTHERS) for _ in range(size)]
    messages = [template.format(part=draw.choice(PARTS), case=draw.choice(CASES)) for template in templates]
    return messages, [template in FIXES for template in templates]


def labeller_for(messages, answers=None):
    prior = shipped_prior()
    return DefaultLabeller(prior, prior.encode(map(Example, messages)), answers or {})


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def parse_csv(text):
    return list(csv.DictReader(text.splitlines()))


def commit_all(repo, messages):
    return [repo.commit(message, {f"src/m{n}.py": f"value = {n}\n"}) for n, message in enumerate(messages)]

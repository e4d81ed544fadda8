"""Rebuilds the shipped weights that tell adaptive commits from perfective ones.

The labels are the types that developers wrote in front of their own messages (`feat:`, `refactor:`).
The prefix is cut off, so the model learns from the rest. Every project has a permissive licence.
"""

import json
import subprocess
from collections import Counter
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.common import CHECKOUT, clone
from models.declarations import declaration
from models.topics.purpose import WEIGHTS_FILE, clues
from models.topics.tags import Tagger

PROJECTS = (
    "goreleaser/goreleaser",
    "googleapis/python-bigquery",
    "influxdata/telegraf",
    "spinnaker/clouddriver",
    "spinnaker/orca",
    "starship/starship",
    "vitejs/vite",
    "vuejs/core",
)
# Each declared type's share of the training weight. Refactoring is the hardest to tell from a feature.
SHARES = {"feat": 10, "refactor": 4, "chore": 3, "docs": 2, "test": 2, "perf": 1, "style": 1, "build": 1}
# A word that few projects use names their subject, and says nothing about other projects' work.
FEWEST_PROJECTS = 5
REGULARISATION = 0.05


class Declared(NamedTuple):
    project: str
    type: str
    clues: set[str]


def declared_commits(project: str) -> list[Declared]:
    command = ["git", "-C", str(clone(project)), "log", "--no-merges", "-z", "--format=%B"]
    log = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
    tagger = Tagger()
    return [
        Declared(project, found.type, clues(found.description, tagger.tag(found.description)))
        for message in log.split("\0")
        if (found := declaration(message)) and found.type in SHARES
    ]


def fit(commits: list[Declared]) -> dict[str, int]:
    projects_using = Counter(clue for _, clue in {(c.project, clue) for c in commits for clue in c.clues})
    shared = sorted(clue for clue, count in projects_using.items() if count >= FEWEST_PROJECTS)
    matrix = CountVectorizer(analyzer=lambda commit: commit.clues, vocabulary=shared).transform(commits)
    sizes = Counter(commit.type for commit in commits)
    scale = len(commits) / sum(SHARES.values())
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False, max_iter=1000).fit(
        matrix,
        [commit.type == "feat" for commit in commits],
        sample_weight=[scale * SHARES[commit.type] / sizes[commit.type] for commit in commits],
    )
    weights = zip(shared, model.coef_[0], strict=True)
    return {clue: round(1000 * weight) for clue, weight in weights if abs(weight) >= 0.03}


def main() -> None:
    commits = [commit for project in PROJECTS for commit in declared_commits(project)]
    weights = fit(commits)
    (CHECKOUT / "models/topics" / WEIGHTS_FILE).write_text(json.dumps(weights, indent=0) + "\n")
    print(f"{len(weights)} weights from {len(commits)} commits")


if __name__ == "__main__":
    main()

"""The whole pipeline, from new commits to trained models."""

from dataclasses import dataclass

from bot.analysis.labels.fixes import fix_labels
from bot.analysis.risk.model import risk_model
from bot.project.project import Project


@dataclass(frozen=True)
class ScanSummary:
    name: str
    commits: int
    merges: int
    fixes: int
    answers: int
    inducing: int
    set_aside: list[tuple[str, str]]  # (commit, path) of each file change that is past a size limit.
    notes: list[str]


def train(project: Project) -> None:
    """Each stage redoes only what the new commits or answers have made out of date."""
    project.update()
    risk_model(project)


def summarise_scan(project: Project) -> ScanSummary:
    history, labels, model = project.history, fix_labels(project), risk_model(project)
    return ScanSummary(
        name=project.repository.name,
        commits=len(history.commits),
        merges=len(history.steps) - len(history.commits),
        fixes=int(labels.is_fix.sum()),
        answers=int(labels.answered.sum()),
        inducing=int(model.outcomes.inducing.sum()),
        set_aside=[
            (commit.sha, file.path) for commit in history.commits for file in commit.files if file.set_aside
        ],
        notes=model.notes,
    )

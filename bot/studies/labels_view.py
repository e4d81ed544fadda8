"""A labelling study as terminal text, and its predictions as CSV."""

from collections.abc import Sequence

from bot.studies.labels import SECONDS_ASSISTED, SECONDS_BY_HAND, TARGET_RECALL, Checkpoint, LabelStudy
from bot.views.tables import text_table, write_csv
from models.text import counted

_HEADER = ("Answers", "Read", "Recall", "False alarms", "Precision", "F1", "Estimated fixes", "Error")


def study_text(study: LabelStudy, method: str) -> str:
    def row(point: Checkpoint) -> list[str]:
        scores = (point.recall, point.false_alarms, point.precision, point.f1)
        error = f"{point.estimated_fixes / study.fixes - 1:+.0%}" if study.fixes else "-"
        read = f"{point.answers / study.commits:.1%}"
        return [
            f"{point.answers:,}",
            read,
            *(f"{x:.3f}" for x in scores),
            f"{point.estimated_fixes:,.0f}",
            error,
        ]

    def share(count: int) -> str:
        return f"{counted(count, 'commit')} ({count / study.commits:.1%})"

    by_hand, assisted = study.commits * SECONDS_BY_HAND, len(study.asked) * SECONDS_ASSISTED
    lines = [
        f"Method {method} on {counted(study.commits, 'commit')} with {counted(study.fixes, 'fix', 'fixes')}."
        " Scores cover all commits, answered ones included.",
        "",
        text_table(_HEADER, map(row, study.checkpoints), align=">" * len(_HEADER)),
        "",
        f"Share read to find {TARGET_RECALL:.0%} of the fixes: {share(study.read_to_target)},"
        " taking the questions first and then the likeliest fixes.",
    ]
    if study.asked:
        stop = "not met" if study.stopping_point is None else f"met after {share(study.stopping_point)}"
        lines += [
            f"The method's stopping rule was {stop}.",
            f"Time and cost by the paper's model: {_duration(assisted)} at {SECONDS_ASSISTED} s an answer,",
            f"against {_duration(by_hand)} to read every commit at {SECONDS_BY_HAND} s:"
            f" {by_hand / assisted:,.1f} times cheaper.",
        ]
    return "\n".join(lines)


def predictions_csv(study: LabelStudy, shas: Sequence[str]) -> str:
    asked = set(study.asked)
    columns = zip(shas, study.predicted.tolist(), study.probabilities.tolist(), strict=True)
    rows = [
        (sha, is_fix, round(chance, 6), row in asked) for row, (sha, is_fix, chance) in enumerate(columns)
    ]
    return write_csv(("sha", "predicted", "probability", "asked"), rows)


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} h" if seconds >= 3600 else f"{seconds / 60:.1f} min"

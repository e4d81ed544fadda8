"""The figures behind the HTML report's charts. They cover the whole history, whatever the report's period."""

from dataclasses import dataclass

from bot.analysis.labels.fixes import fix_labels
from bot.analysis.labels.progress import doubt_by_answers
from bot.analysis.risk.backtest import backtest
from bot.analysis.topics.activity import BusyFile, Period, busiest_files, mix_over_time
from bot.analysis.topics.types import history_types
from bot.project.project import Project
from models.evaluation.rankings import Evaluation


@dataclass(frozen=True)
class Charts:
    evaluation: Evaluation | None  # None while the history is too short for a backtest.
    backtest_notes: list[str]
    doubt: list[tuple[int, int]]
    over_time: list[Period]
    most_fixed: list[BusyFile]


def gather_charts(project: Project) -> Charts:
    commits, tested = project.history.commits, backtest(project)
    # The score is calibrated to Emblem's own labels, so both backtest charts use those.
    evaluation = next((one for one in tested.evaluations if one.truth == "labels"), None)
    return Charts(
        evaluation=evaluation,
        backtest_notes=tested.notes,
        doubt=doubt_by_answers(project),
        over_time=mix_over_time(commits, [types.main for types in history_types(project)]),
        most_fixed=busiest_files(commits, fix_labels(project).is_fix)[1],
    )

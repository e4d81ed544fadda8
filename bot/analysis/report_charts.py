"""The figures behind the HTML report's charts. They cover the whole history, whatever the report's period."""

from dataclasses import dataclass

from bot.analysis.labels.progress import doubt_by_answers
from bot.analysis.risk.backtest import Backtest
from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.activity import BusyFile, Period, busiest_files, mix_over_time
from bot.analysis.topics.types import CommitTypes
from models.evaluation.rankings import Evaluation


@dataclass(frozen=True)
class Charts:
    evaluation: Evaluation | None  # None while the history is too short for a backtest.
    backtest_notes: list[str]
    doubt: list[tuple[int, int]]
    over_time: list[Period]
    most_fixed: list[BusyFile]


def gather_charts(snapshot: Snapshot, tested: Backtest, types: list[CommitTypes]) -> Charts:
    commits = snapshot.history.commits
    # The score is calibrated to Emblem's own labels, so both backtest charts use those.
    evaluation = next((one for one in tested.evaluations if one.truth == "labels"), None)
    return Charts(
        evaluation=evaluation,
        backtest_notes=tested.notes,
        doubt=doubt_by_answers(snapshot.terms, snapshot.labels),
        over_time=mix_over_time(commits, [found.main for found in types]),
        most_fixed=busiest_files(snapshot)[1],
    )

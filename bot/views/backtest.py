"""A backtest as text, JSON and CSV."""

from dataclasses import asdict
from textwrap import fill

from bot.analysis.risk.backtest import Backtest, Prediction
from bot.views.tables import WIDTH, text_table, to_json, write_csv
from models.evaluation.metrics import calibration_error
from models.evaluation.rankings import Evaluation

RANKER_NAMES = {
    "emblem": "Emblem",
    "lines_added": "Lines added",
    "product_lines_added": "Product lines",
    "smallest_first": "Smallest first",
    "paper_tree": "Paper's tree",
}
TRUTH_NAMES = {
    "labels": "commits suspected by Emblem's own labels",
    "named": "introducers that developers named",
}
LEGEND = """\
Top 20%: the share of inducing commits among the highest-ranked fifth.
Popt20: the share found in a fifth of the changed lines; favours small commits.
AUC at size: among commits that add about as many lines.
IFA: false alarms above the first inducing commit."""


def backtest_text(result: Backtest) -> str:
    sections = [fill(result.track_record, WIDTH), *map(_evaluation_text, result.evaluations)]
    return "\n\n".join(
        [*sections, *([LEGEND] if result.evaluations else []), *(fill(note, WIDTH) for note in result.notes)]
    )


def _evaluation_text(evaluation: Evaluation) -> str:
    overall = text_table(
        ["", "AUC", "G", "Recall", "False alarms", "Top 20%", "Popt20", "IFA"],
        [
            [
                RANKER_NAMES[ranker],
                *(f"{value:.3f}" for value in (m.auc, m.g)),
                *(f"{value:.0%}" for value in (m.recall, m.false_alarms, m.top20, m.popt20)),
                f"{m.initial_false_alarms:.0f}",
            ]
            for ranker, m in evaluation.measures.items()
        ],
    )
    bands = text_table(
        [
            "AUC at size",
            "Inducing",
            *(RANKER_NAMES[ranker] for ranker in evaluation.measures),
        ],
        [
            [
                band.lines_added,
                f"{band.inducing}/{band.commits}",
                *(f"{m.auc:.3f}" for m in band.measures.values()),
            ]
            for band in evaluation.bands
        ],
    )
    title = (
        f"Against {TRUTH_NAMES[evaluation.truth]}: {evaluation.inducing:,} of {evaluation.commits:,} commits"
    )
    sections = [f"{fill(title, WIDTH)}\n{overall}", bands]
    if bins := evaluation.calibration:
        table = text_table(
            ["Predicted", *(f"{b.predicted:.0%}" for b in bins)],
            [["Observed", *(f"{b.observed:.0%}" for b in bins)]],
        )
        sections.append(
            f"Calibration by tenth of score, off by {calibration_error(bins):.3f} on average\n{table}"
        )
    return "\n\n".join(sections)


def backtest_json(result: Backtest) -> str:
    evaluations = [
        asdict(evaluation)
        | {"calibration_error": calibration_error(evaluation.calibration) if evaluation.calibration else None}
        for evaluation in result.evaluations
    ]
    return to_json({"track_record": result.track_record, "evaluations": evaluations, "notes": result.notes})


def predictions_csv(result: Backtest) -> str:
    rows = ((p.sha, f"{p.score:.8f}", *p[2:]) for p in result.predictions)
    return write_csv(Prediction._fields, rows)

"""The report's five charts. Series differ by dash, marker or hatching, so none needs colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.analysis.report_charts import Charts
from bot.analysis.topics.activity import BusyFile, Period
from bot.views.backtest import RANKER_NAMES
from bot.views.html.svg import FIRST, INK, MUTED, PAPER, RULE, SECOND, THIRD, inline_svg
from bot.views.topics import path_end
from models.evaluation.metrics import CalibrationBin
from models.evaluation.rankings import CURVE_BUDGETS, Evaluation
from models.topics.purpose import MAIN_TYPES

_NO_BACKTEST = "The history is too short to test the model on its own past."
_CURVES = {"emblem": (FIRST, "-"), "lines_added": (SECOND, "--"), "smallest_first": (THIRD, "-.")}
_LEGEND_ABOVE = {"loc": "lower center", "bbox_to_anchor": (0.45, 1), "ncols": 3, "columnspacing": 1}


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    svg: Markup | None = None  # None when there is nothing to draw; the caption then says why.
    table: Sequence[Sequence[object]] = ()  # The same figures as text, under a header row.


def draw_charts(charts: Charts) -> list[Chart]:
    return [
        _effort(charts.evaluation),
        _calibration(charts.evaluation.calibration if charts.evaluation else []),
        _labelling(charts.doubt),
        _types(charts.over_time),
        _hot_spots(charts.most_fixed),
    ]


def _effort(evaluation: Evaluation | None) -> Chart:
    title = "Bugs found against effort"
    if evaluation is None:
        return Chart(title, _NO_BACKTEST)

    def draw(axes: Axes) -> None:
        for ranker, (colour, dashes) in _CURVES.items():
            axes.plot(
                CURVE_BUDGETS, evaluation.curves[ranker], dashes, color=colour, label=RANKER_NAMES[ranker]
            )
        _compare_shares(axes, 1, "Changed lines read", "Suspected commits found")
        axes.legend(**_LEGEND_ABOVE)

    caption = (
        f"Reading {evaluation.commits:,} past commits in each order, with models that saw only earlier ones. "
        "Higher is better, and the dotted line is chance. Risky commits are often long, "
        "so this measure favours starting with the smallest."
    )
    rows = [
        [f"{CURVE_BUDGETS[step]:.0%}", *(f"{evaluation.curves[ranker][step]:.0%}" for ranker in _CURVES)]
        for step in range(5, len(CURVE_BUDGETS), 5)
    ]
    return Chart(
        title, caption, inline_svg(title, draw), [["Lines read", *map(RANKER_NAMES.get, _CURVES)], *rows]
    )


def _calibration(bins: Sequence[CalibrationBin]) -> Chart:
    title = "Calibration"
    if not bins:
        return Chart(title, _NO_BACKTEST)
    predicted, observed = [one.predicted for one in bins], [one.observed for one in bins]

    def draw(axes: Axes) -> None:
        axes.plot(predicted, observed, "o-", color=FIRST, clip_on=False)
        top = min(1, 1.1 * max(*predicted, *observed, 0.05))
        _compare_shares(axes, top, "Predicted risk", "Later suspected of a bug")

    caption = (
        "Past commits, grouped by their risk. On the dotted line, a risk of 20% comes true one time in five."
    )
    rows = [[f"{one.predicted:.1%}", f"{one.observed:.1%}", one.commits] for one in bins]
    return Chart(title, caption, inline_svg(title, draw), [["Predicted", "Observed", "Commits"], *rows])


def _compare_shares(axes: Axes, top: float, across: str, up: str) -> None:
    axes.plot([0, top], [0, top], ":", color=MUTED, linewidth=1)
    axes.set(xlim=(0, top), ylim=(0, top), xlabel=across, ylabel=up)
    axes.grid()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def _labelling(doubt: Sequence[tuple[int, int]]) -> Chart:
    title = "Labelling progress"
    answers, unsure = zip(*doubt, strict=True)

    def draw(axes: Axes) -> None:
        axes.plot(answers, unsure, "o-", color=FIRST, clip_on=False)
        axes.annotate(f"{unsure[-1]:,}", doubt[-1], xytext=(5, 6), textcoords="offset points")
        axes.set(xlabel="Answers given", ylabel="Commits in doubt")
        axes.set(xlim=(0, max(10, 1.1 * answers[-1])), ylim=(0, 1.15 * max(1, *unsure)))
        axes.grid()
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=True))

    caption = "Commits of which the model cannot yet tell whether they are fixes."
    start = "" if answers[-1] else " The line starts with the first answer."
    return Chart(title, caption + start, inline_svg(title, draw), [["Answers", "In doubt"], *doubt])


def _types(periods: Sequence[Period]) -> Chart:
    title = "Types over time"
    counts = np.array([[period.counts[name] for name in MAIN_TYPES] for period in periods])
    starts = counts.cumsum(axis=1) - counts

    def draw(axes: Axes) -> None:
        places = range(len(periods))
        for column, (colour, hatch) in enumerate([(SECOND, ""), (FIRST, "////"), (RULE, "")]):
            style: dict[str, Any] = {
                "color": colour,
                "hatch": hatch,
                "hatchcolor": PAPER,
                "edgecolor": MUTED,
                "linewidth": 0.5,
            }
            axes.bar(places, counts[:, column], bottom=starts[:, column], label=MAIN_TYPES[column], **style)
        named = places[:: -(-len(periods) // 5)]
        axes.set_xticks(named, [periods[place].name for place in named])
        axes.set_ylabel("Commits")
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.grid(axis="y")
        axes.legend(**_LEGEND_ABOVE)

    caption = (
        "Corrective commits fix bugs, adaptive ones add something, and perfective ones improve what is there."
    )
    rows = [[period.name, *period.counts.values()] for period in periods]
    return Chart(title, caption, inline_svg(title, draw), [["Period", *MAIN_TYPES], *rows])


def _hot_spots(files: Sequence[BusyFile]) -> Chart:
    title = "Fix hot spots"
    if not files:
        return Chart(title, "No fix has touched a source file yet.")

    def draw(axes: Axes) -> None:
        bars = axes.barh(range(len(files)), [file.fixes for file in files], color=SECOND, height=0.65)
        axes.bar_label(bars, padding=3, fmt="{:,.0f}")
        axes.set_yticks(range(len(files)), [path_end(file.path, 24) for file in files], color=INK)
        axes.tick_params(left=False)
        axes.set(xlabel="Fixes", ylim=(max(len(files), 5) - 0.4, -0.6))
        axes.margins(x=0.15)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))

    rows = [[file.path, file.fixes, file.changes] for file in files]
    caption = "The files that fixes touched most often, leaving out tests and documentation."
    return Chart(title, caption, inline_svg(title, draw), [["File", "Fixes", "Changes"], *rows])

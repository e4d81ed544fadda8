"""Matplotlib figures as inline SVG that takes its colours and font from the page."""

import io
import re
import warnings
from collections.abc import Callable
from html import escape
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Stand-ins, which become the page's CSS variables so that one drawing serves light and dark.
INK, MUTED, RULE, PAPER, FIRST, SECOND, THIRD = (f"#00000{number}" for number in range(1, 8))
_VARIABLES = {
    INK: "ink",
    MUTED: "muted",
    RULE: "rule",
    PAPER: "card",
    FIRST: "first",
    SECOND: "second",
    THIRD: "third",
}
_STYLE: dict[Any, object] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": RULE,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.color": INK,
    "text.parse_math": False,  # A path may have dollar signs in it.
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
# Narrow enough for its text to be read on a phone.
_INCHES = (4.6, 3.2)
_TAG = re.compile(r"<[^>]*>")


def inline_svg(description: str, draw: Callable[[Axes], None]) -> Markup:
    output = io.StringIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        # The salt keeps ids the same from run to run, and different from chart to chart.
        matplotlib.rcParams.update(_STYLE | {"svg.hashsalt": description})
        # The browser draws the text, with fonts that Matplotlib lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=_INCHES, layout="constrained")
        draw(figure.subplots())
        figure.savefig(output, format="svg", transparent=True)
    document = output.getvalue()
    box = re.findall(r'viewBox="[^"]*"', document)[0]
    drawing = _TAG.sub(_follow_the_page, document[document.index('<g id="figure_1">') :])
    return Markup(f'<svg role="img" aria-label="{escape(description)}" {box}>{drawing}')


def _follow_the_page(match: re.Match[str]) -> str:
    """Only tags are rewritten: the text between them may be a stranger's."""
    tag = re.sub(r'^<g id="[^"]*"', "<g", match[0])  # Every chart numbers its groups from 1.
    tag = re.sub(r' fill="(#\w+)"', r' style="fill: \1"', tag)
    tag = re.sub(r"font-family: [^;\"]*;? ?", "", tag)
    return re.sub("|".join(_VARIABLES), lambda colour: f"var(--{_VARIABLES[colour[0]]})", tag)

"""The report as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from bot.analysis.report import Report
from bot.analysis.report_charts import Charts
from bot.views.escape import CommitUrl, plain
from bot.views.html.charts import draw_charts
from bot.views.report import opening_lines


def report_html(report: Report, charts: Charts, title: str, commit_url: CommitUrl = None) -> str:
    template, style, script = (
        files(__package__).joinpath(name).read_text(encoding="utf-8")
        for name in ("report.html", "report.css", "sort.js")
    )
    environment = Environment(
        autoescape=True, finalize=_printable, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(percent="{:.0%}".format, thousands="{:,}".format)
    return environment.from_string(template).render(
        title=title,
        opening_lines=opening_lines(report),
        report=report,
        charts=draw_charts(charts),
        backtest_notes=[note for note in charts.backtest_notes if note not in report.notes],
        commit_url=commit_url,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _printable(value: object) -> object:
    """Escaping leaves control characters and bidirectional overrides, which could disguise a message."""
    return plain(value, 500) if isinstance(value, str) and not isinstance(value, Markup) else value

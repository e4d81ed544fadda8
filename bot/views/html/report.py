"""The report as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from bot.analysis.report.report import Report
from bot.analysis.report.trends import fixes_over_time, score_bands
from bot.views.escape import CommitUrl
from bot.views.html.rendering import render

STATIC = files(__package__) / "static"


def report_values(report: Report) -> dict[str, object]:
    """What `_report.html` shows, here and on the live page."""
    return {
        "report": report,
        "periods": fixes_over_time(report.snapshot),
        "bands": score_bands(report.snapshot),
    }


def report_html(report: Report, commit_url: CommitUrl = None) -> str:
    style, script = (
        Markup((STATIC / name).read_text(encoding="utf-8")) for name in ("emblem.css", "emblem.js")
    )
    return render(
        "file.html",
        **report_values(report),
        commit_url=commit_url,
        style=style,
        script=script,
        policy="default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'".format(
            *(b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
        ),
    )

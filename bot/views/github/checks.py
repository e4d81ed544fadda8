"""The content of the App's check runs."""

from collections.abc import Sequence
from typing import Any

from bot.analysis.risk.check import ChangeRisk
from bot.project.config import CONFIG_PATH, ConfigError
from bot.views.escape import CommitUrl, clip_bytes, plain
from bot.views.risk import risk_markdown
from bot.views.settings import config_error_note

LABEL_CHECK = "emblem / label"
RISK_CHECK = "emblem / risk"
REPORT_CHECK = "emblem / report"
SETTINGS_CHECK = "emblem / settings"
MAX_SUMMARY_BYTES = 65_535
MAX_ANNOTATIONS = 50

Content = dict[str, Any]


def check(conclusion: str, title: str, *paragraphs: str, annotations: Sequence[Content] = ()) -> Content:
    summary = clip_bytes("\n\n".join(filter(None, paragraphs)), MAX_SUMMARY_BYTES)
    output: Content = {"title": plain(title, 200), "summary": summary}
    if annotations:
        output["annotations"] = annotations[:MAX_ANNOTATIONS]
    return {"conclusion": conclusion, "output": output}


def risk_check(
    result: ChangeRisk, commit_url: CommitUrl, annotate: bool, error: ConfigError | None
) -> Content:
    annotations = [
        _annotation(
            each.path,
            each.start_line,
            each.end_line,
            "warning" if each.kind.raises_level else "notice",
            each.kind.clause.capitalize(),
            f"{each.text} {each.advice}",
        )
        for each in result.findings
        if annotate and each.start_line and each.end_line
    ]
    conclusion = "success" if result.level == "low" and not error else "neutral"
    return check(
        conclusion, result.headline, risk_markdown(result, commit_url, error), annotations=annotations
    )


def ignored_check() -> Content:
    return check("success", "Not scored", f"`{CONFIG_PATH}` ignores this author.")


def unscored_check(too_large: str | None = None) -> Content:
    what = "Emblem could not score this change, which says nothing about its risk."
    if too_large:
        return check("neutral", "Not scored", what, f"It is too large to read: {too_large}.")
    return check("neutral", "Not scored", what, "Re-run this check to try again. The server's log says why.")


def settings_check(error: ConfigError | None) -> Content:
    if error is None:
        return check("success", "The settings are valid", "All of the settings file is in force.")
    annotations = [
        _annotation(each.path, each.line, each.line, "warning", "Mistake", each.problem) for each in error.all
    ]
    title = f"Mistake in {error.path}, line {error.line}"
    return check("neutral", title, config_error_note(error), annotations=annotations)


def _annotation(path: str, start: int, end: int, level: str, title: str, message: str) -> Content:
    lines = {"start_line": start, "end_line": end}
    texts = {"title": plain(title, 200), "message": plain(message, 1000)}
    return {"path": plain(path), "annotation_level": level} | lines | texts

"""Which history and settings judge a change: its base's, so that a branch cannot exempt itself."""

from collections.abc import Iterable
from posixpath import basename

from bot.git.clone import Clone
from bot.git.lookups import is_on_default_branch, names_branch
from bot.history.change import Change
from bot.history.records import Commit
from bot.history.update import Progress
from bot.project.config import CONFIG_PATHS, ConfigError, read_config
from bot.project.project import Project

CONVENTION_FILES = (".gitattributes", ".git-blame-ignore-revs")


def change_on_its_base(project: Project, base: str | None, head: str, progress: Progress) -> Change:
    """Scans the history that judges `base..head`, or the one commit `head`, and examines the change.

    Landed commits are judged by the checked-out history, as in the report, which saves going back in time.
    """
    clone = project.clone
    if project.fetch:
        project.fetch()
        project.fetch = None
    if base and (names_branch(clone, base) or not _has_landed(clone, head)):
        project.branch = clone.resolve(base)
        project.fetch_and_scan(progress)
        return project.change(project.branch, head)

    history, change = project.fetch_and_scan(progress), project.change(base, head)
    is_elsewhere = change.head != history.tip and change.head not in history.position
    may_differ = is_elsewhere or _edit_rules(history.commits[change.whole.known :])
    if change.base and (
        _edit_rules([change.whole.commit]) or (may_differ and not is_on_default_branch(clone))
    ):
        project.branch = change.base
        project.fetch_and_scan(progress)
        return project.change(base, head)
    return change


def config_error_after(clone: Clone, change: Change, error: ConfigError | None) -> ConfigError | None:
    """A change to the settings is checked before it lands, though only its base's settings are obeyed."""
    if change.head and any(file.path in CONFIG_PATHS for file in change.whole.commit.files):
        return read_config(clone, change.head)[1]
    return error


def _has_landed(clone: Clone, head: str) -> bool:
    return is_on_default_branch(clone) and (head == "HEAD" or clone.is_ancestor(clone.resolve(head), "HEAD"))


def _edit_rules(commits: Iterable[Commit]) -> bool:
    paths = (file.path for commit in commits for file in commit.files)
    return any(path in CONFIG_PATHS or basename(path) in CONVENTION_FILES for path in paths)

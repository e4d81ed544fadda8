"""Pull requests and merge queues: the risk check, the question, and carrying its answer over."""

import msgspec

from bot.analysis.answers.recording import carry_answer, change_verdict, record_hints
from bot.analysis.labels import questions as label_questions
from bot.analysis.pipeline import train
from bot.analysis.risk.check import assess
from bot.github.payloads import Thread
from bot.handlers.common.asking import as_asked, ask
from bot.handlers.common.changes import pull_change
from bot.handlers.common.hints import gather_hints
from bot.handlers.common.posting import is_posted, post_check
from bot.handlers.context import Visit, find_commit, stored_config
from bot.handlers.tasks import CheckRisk, Excuse, Merged, Pull
from bot.history.change import Change
from bot.project.config import CONFIG_PATH, ConfigMistake, RepoConfig, config_at
from bot.store.posts import Asked
from bot.views.github.checks import RISK_CHECK, Content, ignored_check, risk_check, unscored_check


def on_check_risk(visit: Visit, task: CheckRisk) -> None:
    pull, config = task.pull, visit.config
    key = f"risk:{visit.job.id}" if task.again else _key(pull)
    if not _covers(config, pull):
        return
    if config.ignore.has_author(pull.author):
        if config.risk.enabled:
            _post(visit, key, pull, ignored_check())
        return
    if not (change := pull_change(visit, pull)):
        return
    if config.risk.enabled and not is_posted(visit, key):
        result = assess(visit.project, change, config.ignore.has_path)
        _post(
            visit,
            key,
            pull,
            risk_check(result, visit.commit_url, config.risk.annotations, _mistake(visit, change)),
        )

    def choose() -> list[Asked]:
        if change_verdict(visit.project, change):
            return []
        questions = label_questions.questions(visit.project, 1, [change.whole.commit])
        return [as_asked(question, pull.number, change.base) for question in questions]

    if (
        pull.number
        and change.commits
        and config.questions.pull_requests
        and not config.ignore.has_commit(change.whole.commit)
    ):
        ask(visit, pull.head, Thread(pull.number), choose)


def on_excuse(visit: Visit, task: Excuse) -> None:
    """Scoring keeps failing, and a required check must not leave the merge waiting."""
    config = stored_config(visit.tracked)
    if _covers(config, task.pull) and config.risk.enabled and not is_posted(visit, _key(task.pull)):
        _post(visit, f"risk:{visit.job.id}", task.pull, unscored_check())


def on_merged(visit: Visit, task: Merged) -> None:
    if not visit.config.enabled or not find_commit(visit.project.clone, task.landed):
        return
    if not (change := pull_change(visit, task.pull)):
        return
    carry_answer(visit.project, change, task.landed)
    position = visit.project.history.position
    landed = task.landed if task.landed in position else task.pull.head
    if visit.config.hints:
        record_hints(visit.project, landed, task.labels)
    gather_hints(visit, ((landed, number) for number in task.closes))
    train(visit.project)


def _covers(config: RepoConfig, pull: Pull) -> bool:
    return config.enabled and not (
        config.branches and pull.base_branch and not config.lists_branch(pull.base_branch)
    )


def _key(pull: Pull) -> str:
    return f"risk:{pull.head}:{pull.base_branch}"


def _post(visit: Visit, key: str, pull: Pull, content: Content) -> None:
    post_check(visit, key, RISK_CHECK, pull.head, content, pull=msgspec.to_builtins(pull))


def _mistake(visit: Visit, change: Change) -> ConfigMistake | None:
    """A change to the settings is checked before it lands, though only landed settings are obeyed."""
    if not any(file.path == CONFIG_PATH for file in change.whole.commit.files):
        return visit.mistake
    try:
        config_at(visit.project, change.head)
    except ConfigMistake as mistake:
        return mistake
    return None

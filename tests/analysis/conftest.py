import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from bot.analysis.risk.ranking import rank


@pytest.fixture
def pull(repo, open_project):
    """Opens a pull request with a commit for each set of files, and gives its check."""

    def check(*commits, message="Tidy up"):
        repo.git("switch", "-qC", "topic", "main")
        for files in commits:
            repo.commit(message, files)
        repo.git("switch", "-q", "main")
        project = open_project(repo.path)
        return assess(retrain(project), project.change("main", "topic"))

    return check


@pytest.fixture
def land(repo, open_project):
    """Merges the last pull request, and gives its newest commit as the report lists it."""

    def listed():
        repo.git("merge", "-q", "--ff-only", "topic")
        snapshot = retrain(open_project(repo.path))
        return rank(snapshot, [snapshot.history.position[repo.head]])[0]

    return listed

import pytest

from tests.views.html.hostile import commit_hostile


@pytest.fixture
def write_report(emblem, tmp_path):
    def write(repo):
        path = tmp_path / "report.html"
        result = emblem("report", "--repo", repo.path, "--format", "html", "--output", path, "--limit", 50)
        assert result.exit_code == 0, result.stderr
        return path

    return write


@pytest.fixture
def hostile_report(grown, write_report):
    """Hostile text in the ranked list, and as the most fixed file."""
    grown.git("remote", "add", "origin", "http://127.0.0.1:9/owner/name.git")
    commit_hostile(grown)
    return write_report(grown)

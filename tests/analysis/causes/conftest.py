import json

import pytest

from tests.analysis.causes.stories import bug_story


@pytest.fixture
def story(repo):
    return bug_story(repo)


@pytest.fixture
def explain(repo, emblem):
    return lambda sha: json.loads(emblem("explain", sha, "--format=json", "--repo", repo.path).stdout)


@pytest.fixture
def labels(repo, emblem):
    return lambda *args: emblem("labels", *args, "--repo", repo.path)

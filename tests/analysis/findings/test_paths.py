import pytest


@pytest.mark.parametrize(
    "files",
    [
        {"auth/keys.md": "New\n"},
        {"auth/login.py": None},
        {"auth/login.py": None, "login.py": "check(user)\n"},
    ],
)
def test_a_sensitive_path_is_medium_even_if_ignored_or_moved_away(repo, pull, land, files):
    settings = "risk: {sensitive_paths: [auth/]}\nignore: {paths: [auth/]}"
    repo.commit("Start", {".github/emblem.yml": settings, "auth/login.py": "check(user)\n"})
    result = pull(files)
    assert result.headline == "Medium risk: touches a sensitive path"
    assert land().findings == result.findings and "`auth/" in result.findings[0].text


def test_a_file_that_always_came_along_is_missed(repo, pull):
    for number in range(13):
        repo.commit("Add a field", {"model.py": f"size = {number}\n", "schema.sql": f"size {number};\n"})
    result = pull({"model.py": "size = 20\n"})
    assert [(each.kind, each.path) for each in result.findings] == [("missing-companion", "schema.sql")]
    assert result.level == "low"
    whole = pull({"model.py": "size = 20\n"}, {"schema.sql": "size 20;\n"})
    assert not whole.findings and not any(commit.findings for commit in whole.commits)
    repo.commit("Drop the schema", {"schema.sql": None})
    assert not pull({"model.py": "size = 20\n"}).findings

from bot.git.clone import Clone
from bot.views.html import diff
from bot.views.html.diff import read_diff


def test_lines_have_the_new_files_numbers_and_odd_files_their_names(repo):
    lines = [f"line {n}\n" for n in range(1, 21)]
    repo.commit("Start", {"a b.py": "".join(lines), "old.txt": "kept\n" * 9, "gone.txt": "x\n"})
    lines[9:10] = ["diff --git a/x b/x\n", "@@ -1 +1 @@\n"]
    changes = {
        "a b.py": "".join(lines),
        "old.txt": None,
        "né.txt": "kept\n" * 9,
        "gone.txt": None,
        'q"é.bin': b"\0",
    }
    files = {file.path: file for file in read_diff(Clone.at(repo.path).show(repo.commit("Change", changes)))}

    assert files.keys() == {"a b.py", "né.txt", "gone.txt", 'q"é.bin'}
    assert [line for line in files["a b.py"].lines if line.kind in ("added", "deleted")] == [
        ("deleted", 10, "-line 10"),
        ("added", 10, "+diff --git a/x b/x"),
        ("added", 11, "+@@ -1 +1 @@"),
    ]
    assert files['q"é.bin'].note == "A binary file."


def test_a_long_diff_is_cut_and_still_names_every_file(repo, monkeypatch):
    monkeypatch.setattr(diff, "MOST_LINES", 15)
    sha = repo.commit("Start", {name: f"{name}\n" * 9 for name in "abc"})

    files = read_diff(Clone.at(repo.path).show(sha))

    assert [(file.path, len(file.lines), bool(file.note)) for file in files] == [
        ("a", 10, False),
        ("b", 5, True),
        ("c", 0, True),
    ]

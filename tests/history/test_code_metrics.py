TESTS = "\n#[cfg(test)]\nmod tests {{\n    fn adds() {{\n        if {} {{ panic!() }}\n    }}\n}}\n"


def last_change(repo, open_project, *versions):
    for files in versions:
        repo.commit("Change", files)
    return open_project(repo.path).history.commits[-1].files


def test_names_and_branches_of_the_lines_that_really_change(repo, open_project):
    old = "start(job);\nif (ready) run(job);\nfinish(job);\n"
    new = (
        'start(job); // if late\nif (ready && idle) run(job, "wait for it");\nwhile (busy) {}\nfinish(job);\n'
    )

    [file] = last_change(repo, open_project, {"a.c": old}, {"a.c": new})

    # idle, the string, while and busy; && and while.
    assert (file.code_added, file.new_names, file.branches, file.rewritten) == (2, 4, 2, (0,))


def test_moved_code_alters_the_product_and_brings_nothing_new(repo, open_project):
    moved, rest = "if (queue_is_full(queue)) drop_oldest(queue);\n", "a;\nb;\nc;\n"

    files = last_change(
        repo,
        open_project,
        {"a.c": moved + rest, "b.c": "x;\n"},
        {"a.c": rest, "b.c": "x;\n" + moved + "y;\n"},
    )

    assert [(f.alters_product, f.code_moved, f.new_names) for f in files] == [(True, 1, 0), (True, 0, 1)]
    assert files[1].branches == 0


def test_rusts_inline_tests_are_not_the_product(repo, open_project):
    code = "fn add() {\n    one()\n}\n"
    for text in (code, code + TESTS.format("a"), code + TESTS.format("b || c")):
        repo.commit("Change", {"lib.rs": text})
    repo.commit("Add both", {"other.rs": code + TESTS.format("d")})

    files = [commit.files[0] for commit in open_project(repo.path).history.commits]

    assert [file.alters_product for file in files] == [True, False, False, True]
    assert (files[3].code_added, files[3].new_names, files[3].branches) == (3, 3, 0)


def test_pythons_annotations_are_told_from_its_code(repo, open_project):
    old = "class Job:\n    def run(self, tries=3):\n        self.seen = {}\n        return tries\n"
    new = (
        "from typing import Any\nclass Job:\n    name: str | None\n"
        "    def run(self, tries: int=3) -> dict[str, list[Any]]:\n"
        "        self.seen: dict[str, int] = {}\n        return tries + 1\n"
    )

    [file] = last_change(repo, open_project, {"a.py": old}, {"a.py": new})

    assert (file.code_added, file.code_gained, file.new_names, file.shapes) == (5, 1, 1, 1)


def test_neighbours_are_the_nearest_code_whatever_happens_to_comments(repo, open_project):
    lines = []
    for number in range(7):
        lines += [f"step{number}();\n", "// Then:\n"]
        repo.commit("Add a step", {"a.c": "".join(lines)})
    lines[6] = "changed();\n"
    plain = repo.commit("Change a step", {"a.c": "".join(lines)})
    [before] = open_project(repo.path).history.commits[-1].files
    repo.git("reset", "-q", "--hard", f"{plain}~")
    lines[4:6] = ["step2(); // Second.\n", "// And after that:\n"]

    [after] = last_change(repo, open_project, {"a.c": "".join(lines)})

    assert (after.rewritten, sorted(after.neighbours)) == ((3,), [1, 2, 4, 5])
    assert sorted(before.neighbours) == sorted(after.neighbours)


def test_a_short_line_that_git_aligns_elsewhere_is_not_new(repo, open_project):
    middle = "one();\ntwo();\nthree();\n"

    [file] = last_change(repo, open_project, {"a.c": f"else\n{middle}"}, {"a.c": f"{middle}else\nfour();\n"})

    assert (file.code_gained, file.new_names, file.branches) == (1, 1, 0)

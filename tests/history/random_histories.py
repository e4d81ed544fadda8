"""Seeded histories with branches, conflicting merges, renames, deletions and reverts."""

import random
import re

# Repeated lines make diffs ambiguous, and comment marks exercise the state that lines carry.
COMMON = ["}", "", "return 0;", "/*", " * note", " */", "--i;", "++i;"]
AWKWARD = ["a", "z", "m n", "é", 'q"', "x b", "t\t"]


def tangled(repo, seed, steps=45, wild=False):
    """If `wild`, the merges themselves also rename, delete and add files, and change modes and types."""
    rng = random.Random(seed)

    def lines(count):
        return [
            rng.choice(COMMON) if rng.random() < 0.25 else f"v{rng.randrange(10**9)} = 1;"
            for _ in range(count)
        ]

    def files():
        return sorted(path.name for path in repo.path.glob("*.c") if not path.is_symlink())

    def edited(name):
        content = (repo.path / name).read_text().splitlines()
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(content))
            content[at : at + rng.randint(0, 2)] = lines(rng.randint(0, 3))
        return "\n".join(content) + rng.choice(["\n"] * 5 + [""])

    def settle(message):
        for name in files():
            content = (repo.path / name).read_text().splitlines(keepends=True)
            kept = [line for line in content if not line.startswith(("<<<<<<<", "=======", ">>>>>>>"))]
            (repo.path / name).write_text("".join(kept))
        evil = {name: edited(name) for name in files()[:1] if rng.random() < 0.3}
        repo.write(evil)
        seen = set()
        for name in files() if wild else ():
            # Two renames of one file leave a copy, which `git blame` follows and no diff does.
            own = set(re.findall(r"v\d+", (repo.path / name).read_text()))
            (repo.path / name).unlink() if own & seen else meddle(name)
            seen |= own
        repo.commit(message)

    def meddle(name):
        roll, path = rng.random(), repo.path / name
        other = f"{rng.choice(AWKWARD)}{rng.randrange(10**6)}.c"
        if roll < 0.15:
            path.rename(repo.path / other)
        elif roll < 0.25:
            repo.write({other: edited(name), name: None})
        elif roll < 0.35:
            path.chmod(path.stat().st_mode ^ 0o111)
        elif roll < 0.45:
            path.write_text(edited(name))
        elif roll < 0.5:
            repo.write({other: "\n".join(lines(9))})
        elif roll < 0.55 and len(files()) > 2:
            path.unlink()
        elif roll < 0.58 and len(files()) > 2:
            path.unlink()
            path.symlink_to(f"nowhere{rng.randrange(10**6)}")

    def merge(*others):
        repo.git("merge", "--no-ff", "--no-commit", *others, check=False)
        settle("Merge")

    repo.commit("Start", {f"f{n}.c": "\n".join(lines(25)) + "\n" for n in range(6 if wild else 3)})
    branches = ["main"]
    for branch in ("left", "right") if wild else ():
        branches.append(branch)
        repo.git("branch", branch)
    for step in range(steps):
        repo.git("checkout", "-q", rng.choice(branches))
        roll, name = rng.random(), rng.choice(files())
        if roll < 0.15 and len(branches) < 4:
            branches.append(f"b{step}")
            repo.git("checkout", "-q", "-b", branches[-1])
        if roll < 0.55:
            repo.commit("Edit", {name: edited(name)})
        elif roll < 0.62:
            repo.commit("Rename", {f"r{step}.c": edited(name), name: None})
        elif roll < 0.66 and len(files()) > 2:
            repo.commit("Delete", {name: None})
        elif roll < 0.71:
            repo.commit("Add", {f"n{step}.c": "\n".join(lines(20)) + "\n"})
        elif roll < 0.79 and step:
            repo.git("revert", "--no-commit", "-m", "1", "HEAD", check=False)
            repo.commit("Revert", {} if files() else {name: "x;\n"})
        else:
            merge(*rng.sample(branches, min(len(branches), rng.choice([1, 1, 2]))))
    repo.git("checkout", "-q", "main")
    for branch in branches[1:]:
        merge(branch)
    return repo

"""Each file in traces/ is what a small broken program printed. The fault is in the pool's `take`."""

import json
import random
from pathlib import Path

import pytest

from bot.analysis.failures import failure, logs
from bot.analysis.failures.failure import parse_failure
from bot.analysis.failures.frames import Role
from bot.errors import EmblemError

TRACES = {path.stem: path.read_text() for path in (Path(__file__).parent / "traces").iterdir()}
CALL, ERROR = Role.CALL, Role.ERROR
EXPECTED = {
    "python": ("/home/ci/shop/shop/pool.py", 6, "take", CALL),
    "pytest": ("tests/test_pool.py", 5, "", CALL),
    "gdb": ("src/pool.c", 5, "pool_take", CALL),
    "asan": ("src/pool.c", 5, "pool_take", CALL),
    "valgrind": ("pool.c", 5, "pool_take", CALL),
    "gcc": ("src/pool.hpp", 3, "", ERROR),
    "go": ("/home/ci/shop/pool/pool.go", 6, "Take", CALL),
    "go-test": ("pool_test.go", 7, "", Role.ASSERTION),
    "rust": ("src/pool.rs", 5, "", Role.ASSERTION),
    "rustc": ("src/pool.rs", 5, "", ERROR),
    "java": ("com/example/shop/Pool.java", 7, "take", CALL),
    "kotlin": ("com/example/shop/Pool.kt", 4, "take", CALL),
    "node": ("/home/ci/shop/lib/pool.js", 4, "take", CALL),
    "typescript": ("/home/ci/shop/src/pool.ts", 6, "take", CALL),
    "tsc": ("src/pool.ts", 6, "", ERROR),
    "ruby": ("/home/ci/shop/lib/pool.rb", 5, "fetch", CALL),
    "csharp": ("/home/ci/shop/src/Pool.cs", 5, "Take", CALL),
    "mcs": ("src/Pool.cs", 5, "", ERROR),
}


def frames(text):
    return [[(f.path, f.line, f.function, f.role) for f in trace] for trace in parse_failure(text).traces]


def first_of_ours(text):
    return next(frame for frame in frames(text)[0] if not frame[0].startswith("java/"))


@pytest.mark.parametrize("name", TRACES)
def test_a_real_trace_starts_at_the_fault(name):
    assert first_of_ours(TRACES[name]) == EXPECTED[name]


@pytest.mark.parametrize(
    "prefix",
    [
        "2026-03-01T10:20:30.1234567Z ",
        "build (ubuntu)\tRun tests\t2026-03-01T10:20:30.1234567Z ",
        "[10:20:30] ",
        "web-1  | ",
        "> ",
        "\x1b[31m",
    ],
)
@pytest.mark.parametrize("name", TRACES)
def test_what_logs_put_before_each_line_changes_nothing(name, prefix):
    text = "".join(f"{prefix}{line}\r\n" for line in TRACES[name].splitlines())

    assert frames(text) == frames(TRACES[name])


def test_stacks_run_from_the_innermost_frame():
    assert [frame[:2] for frame in frames(TRACES["pytest"])[1]] == [
        ("shop/pool.py", 6),
        ("tests/test_pool.py", 9),
    ]
    assert [frame[2] for frame in frames(TRACES["python"])[0]] == ["take", "place_order"]
    assert [frame[2] for frame in frames(TRACES["rust"])[1]][6:8] == ["take", "main"]
    assert [trace[0][2] for trace in frames(TRACES["asan"])[:2]] == ["pool_take", "__interceptor_malloc"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"   at Shop.Pool.<TakeAsync>d__4.MoveNext() in C:\a b\src\Pool.cs:line 12",
            ("b/src/Pool.cs", 12, "TakeAsync"),
        ),
        ("   at Shop.Pool.Take(Int32 index)", ("", 0, "Take")),
        (
            r'  File "C:\Program Files\shop\pool.py", line 6, in take',
            ("C:/Program Files/shop/pool.py", 6, "take"),
        ),
        (r"D:\a\src\pool.cpp(12,5): error C2065: 'x': undeclared identifier", ("/a/src/pool.cpp", 12, "")),
        ("[ERROR] /ci/src/Pool.java:[12,5] cannot find symbol", ("/ci/src/Pool.java", 12, "")),
        ("e: file:///ci/src/Pool.kt:4:9 Unresolved reference", ("///ci/src/Pool.kt", 4, "")),
        ("take@https://example.org/assets/pool.js?v=3:4:9", ("//example.org/assets/pool.js", 4, "take")),
        ("#3  0x0000563a in take (slots=0x0,\n    index=0) at src/pool.c:5", ("src/pool.c", 5, "take")),
        ("1  0x0000563a in take (slots=0x0) at src/pool.c:5", ("src/pool.c", 5, "take")),
        ("#1  0x0000563a in pool_take () from /lib/libshop.so", ("", 0, "pool_take")),
        ("     # ./lib/pool.rb:5:in `block (2 levels) in take'", ("./lib/pool.rb", 5, "take")),
        ("FAILED tests/test_pool.py::TestPool::test_take[1]", ("tests/test_pool.py", 0, "test_take")),
        (
            "See https://example.org/o/r/blob/main/src/pool.c#L5",
            ("//example.org/o/r/blob/main/src/pool.c", 5, ""),
        ),
    ],
)
def test_other_ways_to_name_a_place(text, expected):
    assert [[frame[:3] for frame in trace] for trace in frames(text)] == [[expected]]


def test_a_trace_inside_a_json_log_line():
    assert first_of_ours(json.dumps({"level": "error", "stack": TRACES["python"]})) == EXPECTED["python"]


def test_prose_gives_names_files_and_words():
    found = parse_failure(
        "Since 10:30, `resize` in slot_pool.c hangs when maxSlots is 0x7ffe12. See deadbeef1."
    )

    assert not found.traces
    assert found.names == ["resize", "slot_pool", "maxSlots"]
    assert [frame.path for frame in found.files] == ["slot_pool.c"]
    assert found.words == ["hangs", "See"]


@pytest.mark.parametrize("name", TRACES)
def test_a_failure_in_the_middle_of_a_long_noisy_log(name):
    noise = "".join(
        f"src/old{n}.c:{n}:1: warning: unused\ntests/test_a.py::test_error_{n} PASSED\nERROR retry {n}\n"
        for n in range(1, 3000)
    )

    assert first_of_ours(noise + TRACES[name] + noise) == EXPECTED[name]


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(logs, "SIZE_LIMIT", 1_000_000)

    with pytest.raises(EmblemError, match="over 1 MB"):
        parse_failure("x" * 1_000_001)


def test_what_is_parsed_stays_bounded_however_long_the_log():
    lines = logs.clean_lines(("x" * 3000 + " ".join(logs.SIGNS) + "\n") * 2000 + "y" * 500_000)

    assert max(map(len, lines)) <= logs.LINE_LIMIT + 1
    assert sum(map(len, lines)) < 200_000


@pytest.mark.parametrize("seed", range(20))
def test_mangled_traces_give_bounded_results(seed):
    rng = random.Random(seed)
    oddities = [
        "\0",
        "\x1b[",
        "\ud800",
        "{}",
        "٣",
        "9" * 40,
        "\\n ",
        "\u202e",
        "(" * 900,
        "a/" * 900,
        " " * 900,
        ":0",
    ]
    for _ in range(10):
        pieces = []
        for _ in range(rng.randrange(1, 30)):
            text = TRACES[rng.choice(sorted(TRACES))]
            start = rng.randrange(len(text))
            pieces += [text[start : start + rng.randrange(400)] * rng.choice([1, 1, 8]), rng.choice(oddities)]

        found = parse_failure("".join(pieces))

        assert len(found.traces) <= failure.MOST_TRACES
        assert all(0 < len(trace) <= failure.MOST_FRAMES for trace in found.traces)
        assert all(0 <= f.line < 10**7 and len(f.path) <= 1200 for trace in found.traces for f in trace)
        assert len(found.names) <= failure.MOST_NAMES
        assert all(name.replace("_", "a").isalnum() for name in found.names + found.words)

import pytest

from models.declarations import declaration


@pytest.mark.parametrize(
    "lead_in",
    [
        "",
        "SHOP-123 | ",
        "SHOP-124: ",
        "SHOP-124 - ",
        "[SHOP-125] ",
        "(SHOP-125) ",
        "#12 ",
        "Merged PR 412: ",
        "Merged PR 412: SHOP-1 ",
        "[2.x] [SHOP-1]: ",
        "✨ ",
        "🐛",
        "🚑️ ",
        ":sparkles: ",
    ],
)
@pytest.mark.parametrize(
    ("written", "name", "scope"),
    [
        ("fix: ", "fix", ""),
        ("feat(ui)!: ", "feat", "ui"),
        ("Refactor (ui) : ", "refactor", "ui"),
        ("feat：", "feat", ""),  # noqa: RUF001
        ("fix（ui）：", "fix", "ui"),  # noqa: RUF001
        ("BUG: ", "fix", ""),
        ("[FIX] ", "fix", ""),
        ("【bugfix】", "fix", ""),
        ("Hotfix/", "fix", ""),
    ],
)
def test_a_type_is_read_behind_any_lead_in(lead_in, written, name, scope):
    assert declaration(f"{lead_in}{written}Dark mode") == (name, scope, "Dark mode")


@pytest.mark.parametrize(
    ("mark", "name"),
    [("🐛", "fix"), ("🚑️", "fix"), (":ambulance:", "fix"), ("SHOP-1 🩹", "fix"), ("♻️", "refactor")],
)
def test_a_gitmoji_is_a_type(mark, name):
    assert declaration(f"{mark} Dark mode") == (name, "", "Dark mode")


@pytest.mark.parametrize(
    "subject",
    [
        "parser: Dark mode",
        "SHOP-1 Dark mode",
        "🦄 Dark mode",
        "security: Add a hook",
        "fix::Order is gone",
        "",
    ],
)
def test_other_subjects_declare_nothing(subject):
    assert declaration(subject) is None

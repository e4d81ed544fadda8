"""The type that an author gives a commit in its subject: Conventional Commits, gitmoji and their kin."""

import re
from typing import NamedTuple

# Conventional Commits types, with the spellings of NumPy's, Odoo's and other older conventions.
_SPELLINGS = {
    "fix": "fix fixes fixed bug bugfix bugfixes bug-fix hotfix security 修复",
    "feat": "feat feature features enh enhancement add new 新增",
    "docs": "docs doc documentation",
    "test": "test tests tst",
    "build": "build bld deps",
    "ci": "ci",
    "style": "style sty lint",
    "refactor": "refactor refactoring ref cleanup",
    "perf": "perf",
    "chore": "chore maint mnt release rel typ",
    "revert": "revert rev",
}
# From gitmoji.dev, with the beetle of older lists and the book and seedling of Kubernetes projects.
_EMOJI = {
    "fix": "🐛bug 🚑ambulance 🩹adhesive_bandage 🔒lock 🐞beetle",
    "feat": "✨sparkles 🎉tada",
    "docs": "📝memo 📚books 📖book 💡bulb 📄page_facing_up",
    "test": "✅white_check_mark 🧪test_tube 🤡clown_face 📸camera_flash",
    "build": "⬆arrow_up ⬇arrow_down 📌pushpin ➕heavy_plus_sign ➖heavy_minus_sign 📦package",  # noqa: RUF001
    "ci": "💚green_heart 👷construction_worker",
    "style": "🎨art 🚨rotating_light ✏pencil2",
    "refactor": "♻recycle 🔥fire 🚚truck ⚰coffin 🏗building_construction 🗑wastebasket 🏷label",
    "perf": "⚡zap",
    "chore": "🔧wrench 🔨hammer 🔖bookmark 🚀rocket 🙈see_no_evil 🌱seedling 🚧construction",
    "revert": "⏪rewind",
}
_TYPES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# These are also the names of components and commands, so they declare only when written as a mark.
_ONLY_IN_BRACKETS = ("security", "new")
_EMOJI_TYPES = {
    form: name
    for name, marks in _EMOJI.items()
    for mark in marks.split()
    for form in (mark[0], f":{mark[1:]}:")
}

_TYPE = re.compile(
    r"(?P<type>[a-z]+(?:-fix)?|修复|新增)!?"
    r"(?: ?[(\[（](?P<scope>[^()\[\]（）]*)[)\]）])?!?(?: ?[:：](?!:)| +[-–|] )\s*"  # noqa: RUF001
    r"|[\[【(](?P<marked>[a-z]+(?:[- ]fix)?|修复|新增)[\]】)][:：]?\s*"  # noqa: RUF001
    r"|(?P<branch>feat|feature|fix|bugfix|hotfix|chore|refactor)/(?=\w)"  # GitHub's title for a branch.
    r"|(?P<bare>feat|chore) +",
    re.IGNORECASE,
)
# What hosts, trackers and people put in front of the type.
_LEAD_IN = re.compile(
    r"(?:(?P<emoji>:[a-z][a-z_\d]+:|[\u2190-\u2bff\U0001f000-\U0001faff])[\ufe0f\u200d]*"
    r"|(?i:merged pr|pull request|pr) #?\d+"
    r"|\(?(?:[A-Z][A-Z\d]+-|#|gh-|AB#)\d+\)?"
    r"|\[[^\]]{1,40}\]|【[^】]{1,40}】"
    r")[\s:：|,./–-]*"  # noqa: RUF001
)
_MOST_LEAD_INS = 4
_ADVISORY = re.compile(r"Merge (?:commit from fork|pull request from GHSA(?:-\w{4}){3})\b\s*")


class Declaration(NamedTuple):
    type: str
    scope: str
    description: str


def declaration(subject: str) -> Declaration | None:
    """What a subject such as `fix(parser): ...`, `SHOP-1 | feat: ...` or `🐛 ...` declares itself to be."""
    if advisory := _ADVISORY.match(subject):  # GitHub's subject for the fix of a security advisory.
        return Declaration("fix", "security", subject[advisory.end() :])
    start, by_emoji = 0, None
    for _ in range(_MOST_LEAD_INS):
        if (found := _TYPE.match(subject, start)) and (name := _type_name(found)):
            return Declaration(name, found["scope"] or "", subject[found.end() :])
        if not (lead_in := _LEAD_IN.match(subject, start)):
            break
        start, by_emoji = lead_in.end(), by_emoji or _EMOJI_TYPES.get(lead_in["emoji"])
    return Declaration(by_emoji, "", subject[start:]) if by_emoji else None


def type_named(word: str) -> str | None:
    """The type that a scope such as the `docs` of `fix(docs)` names."""
    return None if word.lower() in _ONLY_IN_BRACKETS else _TYPES.get(word.lower())


def _type_name(found: re.Match[str]) -> str | None:
    if found["marked"]:
        return _TYPES.get(found["marked"].lower().replace(" ", "-"))
    return type_named(found["type"] or found["branch"] or found["bare"])

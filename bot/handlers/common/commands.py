"""Finds the `/emblem` commands in a comment."""

import re

from bot.handlers.tasks import Command
from bot.store.answers import Verdict

MAX_COMMANDS = 50
MAX_SHAS = 100
COMMAND = re.compile(r" {0,3}/emblem(?:\s+(\S+)(.*))?", re.IGNORECASE)
FENCE = re.compile(r" {0,3}(```|~~~)")
SHA = re.compile(r"(?:https?://\S+/commits?/)?([0-9a-f]{7,64})")
PULL = re.compile(r"(?:#|https?://\S+/pull/)([1-9]\d{0,8})/?")
SPELLINGS = {"notfix": "not-fix", "not_fix": "not-fix", "not-a-fix": "not-fix"}
SPELLINGS |= {"suspect": "suspects"}
SPELLINGS |= dict.fromkeys(["causedby", "caused_by", "caused-by:", "cause"], "caused-by")
TAKE_SHAS = ("fix", "not-fix", "undo", "checked", "unchecked", "explain")
INSTEAD_OF_A_CAUSE = {"none": Verdict.NO_CAUSE, "undo": Verdict.UNDO_CAUSE}


def parse_commands(body: str) -> list[Command]:
    """One for each line that starts with /emblem, outside quotations and code. A garbled one means help."""
    commands, fence = [], None
    for line in body.splitlines():
        if marks := FENCE.match(line):
            fence = None if fence == marks[1] else fence or marks[1]
        elif not fence and (match := COMMAND.fullmatch(line.rstrip())):
            commands.append(_command((match[1] or "help").lower().rstrip(".,!"), (match[2] or "").lower()))
    return commands if len(commands) <= MAX_COMMANDS else [Command("help", [])]


def _command(word: str, rest: str) -> Command:
    word = SPELLINGS.get(word, word)
    if word in ("report", "suspects"):
        return Command(word, [])
    arguments = re.findall(r"[^\s,`]+", rest.rstrip("."))
    if word == "caused" and arguments[:1] == ["by"]:
        word, arguments = "caused-by", arguments[1:]
    if word == "caused-by" and len(arguments) == 1:
        return _caused_by(arguments[0])
    matches = list(map(SHA.fullmatch, arguments))
    if word in TAKE_SHAS and all(matches) and len(matches) <= MAX_SHAS:
        return Command(word, [match[1] for match in matches if match])
    return Command("help", [])


def _caused_by(argument: str) -> Command:
    if argument in INSTEAD_OF_A_CAUSE:
        return Command(INSTEAD_OF_A_CAUSE[argument].value, [])
    if found := SHA.fullmatch(argument):
        return Command(Verdict.CAUSE.value, [], found[1])
    if found := PULL.fullmatch(argument):
        return Command(Verdict.CAUSE.value, [], f"#{found[1]}")
    return Command("help", [])

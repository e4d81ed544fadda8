"""Finds the `/emblem` commands in a comment."""

import re

from bot.handlers.tasks import Command

MAX_COMMANDS = 50
MAX_SHAS = 100
COMMAND = re.compile(r" {0,3}/emblem(?:\s+(\S+)(.*))?", re.IGNORECASE)
FENCE = re.compile(r" {0,3}(```|~~~)")
SHA = re.compile(r"(?:https?://\S+/commits?/)?([0-9a-f]{7,64})")
SPELLINGS = {"notfix": "not-fix", "not_fix": "not-fix", "not-a-fix": "not-fix"}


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
    if word == "report":
        return Command(word, [])
    matches = [SHA.fullmatch(argument) for argument in re.findall(r"[^\s,`]+", rest.rstrip("."))]
    if word in ("fix", "not-fix", "undo") and all(matches) and len(matches) <= MAX_SHAS:
        return Command(word, [match[1] for match in matches if match])
    return Command("help", [])

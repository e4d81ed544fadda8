"""Reads the YAML of a settings file, and finds the line of any mistake."""

import re
from difflib import get_close_matches
from functools import reduce
from typing import get_args

import msgspec
import yaml
from croniter import CroniterError, croniter

from bot.project.config import SCHEDULES, Ask, ConfigError, Ignore, RepoConfig

MAX_BYTES = 64 * 1024
MAX_DEPTH = 10
MAX_WILDCARDS = 4  # Path patterns become regular expressions, whose time grows with each wildcard.

Location = tuple[str, ...]


def parse_config(content: bytes) -> RepoConfig:
    if len(content) > MAX_BYTES:
        raise ConfigError(1, f"the file is larger than {MAX_BYTES // 1024} KB")
    try:
        _check_structure(content)
        lines = _lines(yaml.compose(content, yaml.SafeLoader))
        document = yaml.safe_load(content)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ConfigError(line, str(error.problem)) from error
    except (yaml.YAMLError, ValueError) as error:
        raise ConfigError(1, str(error).splitlines()[0]) from error
    if isinstance(document, dict):
        # A heading with everything under it commented out means the defaults.
        document = {key: value for key, value in document.items() if value is not None}
    try:
        config = msgspec.convert({} if document is None else document, RepoConfig)
    except msgspec.ValidationError as error:
        raise _explain(str(error), lines) from error
    if not _is_schedule(config.report.cron):
        problem = f"report.schedule must be {', '.join(SCHEDULES)} or a five-field cron expression"
        raise ConfigError(lines.get(("report", "schedule"), 1), problem)
    for index, pattern in enumerate(config.ignore.paths):
        if not _is_path_pattern(pattern):
            problem = f"{pattern} is not a .gitignore pattern with at most {MAX_WILDCARDS} wildcards"
            raise ConfigError(lines.get(("ignore", "paths", str(index)), 1), problem)
    return config


def _check_structure(content: bytes) -> None:
    depth = 0
    for event in yaml.parse(content, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise ConfigError(line, "aliases and tags are not supported; quote what starts with * or !")
        if depth > MAX_DEPTH:
            raise ConfigError(line, "this is nested too deeply")


def _lines(node: yaml.Node | None, location: Location = ()) -> dict[Location, int]:
    """The line of every key and list item under `node`."""
    children = []
    if isinstance(node, yaml.MappingNode):
        children = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(str(index), item, item) for index, item in enumerate(node.value)]
    lines: dict[Location, int] = {}
    for name, start, value in children:
        if (*location, name) in lines:
            raise ConfigError(start.start_mark.line + 1, f"{name} is set twice")
        lines |= {(*location, name): start.start_mark.line + 1} | _lines(value, (*location, name))
    return lines


def _explain(message: str, lines: dict[Location, int]) -> ConfigError:
    problem, _, where = message.partition(" - at ")
    location = tuple(re.findall(r"\w+", where.partition("$")[2]))
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", problem, re.DOTALL):
        known = reduce(getattr, location, RepoConfig()).__struct_fields__
        location = (*location, unknown[1])
        close = get_close_matches(unknown[1], known, n=1)
        problem = "no such setting; " + (f"did you mean {close[0]}?" if close else f"use {', '.join(known)}")
    line = next((lines[location[:n]] for n in range(len(location), 0, -1) if location[:n] in lines), 1)
    problem = problem.replace("`", "")
    if problem.startswith("Invalid enum value"):
        problem = f"use one of {', '.join(get_args(Ask))}"
    return ConfigError(line, f"{'.'.join(location) or 'the file'}: {problem[0].lower()}{problem[1:]}")


def _is_schedule(cron: str) -> bool:
    try:
        return len(cron.split()) == 5 and bool(croniter(cron).get_prev())
    except CroniterError:
        return False


def _is_path_pattern(pattern: str) -> bool:
    try:
        Ignore(paths=[pattern]).has_path("")
    except (ValueError, re.error):
        return False
    return len(re.findall(r"\*+", pattern)) <= MAX_WILDCARDS

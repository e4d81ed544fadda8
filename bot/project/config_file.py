"""Reads a settings file key by key: what is plainly meant counts, and anything else is named by its line."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import reduce
from typing import Any, get_args

import msgspec
import yaml
from croniter import CroniterError, croniter
from msgspec.structs import fields, replace

from bot.project.config import SCHEDULES, Ask, ConfigError, RepoConfig, Section
from bot.project.config_patterns import author_pattern, branch_pattern, path_pattern
from bot.project.config_yaml import Pair, line_of, top_level

MOST_ERRORS = 10
LONGEST_PATTERN = 200
BOOLEANS = yaml.SafeLoader.bool_values
PATTERN_READERS = {
    "branches": branch_pattern,
    "ignore.paths": path_pattern,
    "ignore.authors": author_pattern,
    "risk.sensitive_paths": path_pattern,
}

Location = tuple[str, ...]


def parse_config(
    content: bytes, last_valid: Callable[[], RepoConfig] = RepoConfig
) -> tuple[RepoConfig, list[ConfigError]]:
    """The settings, and the mistakes in order. `last_valid` supplies what a mistake leaves unknown."""
    pairs, errors = top_level(content)
    reader = _Reader(last_valid, errors)
    config = reader.section(RepoConfig(), pairs, (), is_flawed=bool(errors))
    return config, sorted(reader.errors, key=lambda error: error.line)[:MOST_ERRORS]


class _Reader:
    def __init__(self, last_valid: Callable[[], RepoConfig], errors: list[ConfigError]) -> None:
        self._last_valid, self.errors = last_valid, errors

    def section(self, defaults: Any, pairs: Sequence[Pair], where: Location, is_flawed: bool = False) -> Any:
        types = {field.name: field.type for field in fields(defaults)}
        values: dict[str, Any] = {}
        for key, node in pairs:
            name = str(key.value).lower().replace("-", "_") if isinstance(key, yaml.ScalarNode) else "?"
            if name not in types:
                is_flawed = True
                self._note(key, (*where, name), f"no such setting; {_suggestion(name, list(types))}")
            elif name in values:
                self._note(key, (*where, name), "this is set twice")
            else:
                try:
                    value = self._value(getattr(defaults, name), node, (*where, name))
                    values[name] = msgspec.convert(value, types[name], strict=False)
                except ValueError as error:
                    values[name] = self._earlier((*where, name))
                    self._note(key, (*where, name), str(error).replace("`", ""))
        # A key that seems to be missing may be the one that is misspelt.
        return replace(self._earlier(where) if is_flawed else defaults, **values)

    def _value(self, default: Any, node: yaml.Node, where: Location) -> Any:
        if _is_empty(node):  # Everything under it is commented out.
            return default
        if isinstance(default, Section):
            if isinstance(node, yaml.MappingNode):
                return self.section(default, node.value, where)
            return self._short_section(default, node, where)
        if isinstance(default, list):
            return self._list(node, where)
        if isinstance(default, dict) and isinstance(node, yaml.MappingNode):
            return {_text(key): self._list(words, (*where, _text(key))) for key, words in node.value}
        text = _text(node).lower()
        if isinstance(default, bool):
            return BOOLEANS.get(text, text)
        if where[-1] == "ask":
            text = "never" if BOOLEANS.get(text) is False else text
            if text not in get_args(Ask):
                raise ValueError(f"use one of {', '.join(get_args(Ask))}")
        if where[-1] == "schedule" and not _is_schedule(SCHEDULES.get(text, text)):
            raise ValueError(f"use {', '.join(SCHEDULES)} or a five-field cron expression")
        return text

    def _short_section(self, default: Section, node: yaml.Node, where: Location) -> Section:
        """`risk: false`, or paths straight under `ignore`."""
        if where == ("ignore",):
            paths = self._list(node, (*where, "paths"))
            if any(re.search(r"\w@\w.*\.|\[bot\]", path) for path in paths):
                raise ValueError("put paths under paths:, and authors under authors:")
            return replace(default, paths=paths)
        is_on = BOOLEANS.get(node.value.lower()) if isinstance(node, yaml.ScalarNode) else None
        if is_on is None:
            raise ValueError(f"expected the keys {', '.join(default.__struct_fields__)} under it")
        if is_on:
            return default
        return replace(default, ask="never") if where == ("questions",) else replace(default, enabled=False)

    def _list(self, node: yaml.Node, where: Location) -> list[str]:
        """A bad item is left out. One string is a list too, split at commas and line ends."""
        read = PATTERN_READERS.get(".".join(where), lambda text, _: text)
        is_list = isinstance(node, yaml.SequenceNode)
        found: list[str] = []
        errors_before = len(self.errors)
        for item in node.value if is_list else [node]:
            try:
                text = "" if _is_empty(item) else _text(item)
                parts = [text] if is_list else re.split(r",(?![^{,]*(?:,[^{,]*){0,9}\})|\n", text)
                for part in filter(None, map(str.strip, parts)):
                    if len(part) > LONGEST_PATTERN:
                        raise ValueError(f"this is longer than {LONGEST_PATTERN} characters")
                    if part.startswith("-") and not is_list:
                        raise ValueError("put a space after each dash of a list")
                    found.append(read(part, found))
            except ValueError as error:
                self._note(item, where, str(error))
        is_spoilt = not found and len(self.errors) > errors_before and where[0] != "types"
        return self._earlier(where) if is_spoilt else found

    def _earlier(self, where: Location) -> Any:
        return reduce(getattr, where, self._last_valid())

    def _note(self, node: yaml.Node, where: Location, problem: str) -> None:
        problem = problem.replace("Expected", "expected", 1)
        self.errors.append(ConfigError(line_of(node), f"{'.'.join(where)}: {problem}"))


def _is_empty(node: yaml.Node) -> bool:
    return node.tag.endswith(":null")


def _text(node: yaml.Node) -> str:
    """As written, so that the branch 1.10 is no number."""
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError("expected one value here")
    return node.value.strip()


def _suggestion(name: str, known: list[str]) -> str:
    if close := get_close_matches(name[:50], known, n=1):
        return f"did you mean {close[0]}?"
    for section in fields(RepoConfig):
        if name in getattr(section.type, "__struct_fields__", ()):
            return f"indent it under {section.name}:"
    return f"use {', '.join(known)}"


def _is_schedule(cron: str) -> bool:
    try:
        return len(cron.split()) == 5 and bool(croniter(cron).get_prev())
    except CroniterError:
        return False

"""A settings file's text as YAML nodes, which know their lines."""

import re

import webencodings
import yaml

from bot.project.config import ConfigError

MAX_BYTES = 64 * 1024
MAX_DEPTH = 10
MOST_BLOCKS = 50
# YAML reserves *, ! and @ at the start of a value, where people mean a pattern or a login.
RESERVED = r"(?:[*@]|!(?!!))"
BLOCK_VALUE = re.compile(rf"^( *(?:- +|[\w-]+: +))({RESERVED}(?:[^\n#]|(?<! )#)*)", re.MULTILINE)
FLOW_LIST = re.compile(r"(?<=: )\[[^\]\[]*\]")
FLOW_ITEM = re.compile(rf"""("[^"]*"|'[^']*')|(?<=[\[,])(\s*)({RESERVED}[^\s,\]]*)""")
TOP_LEVEL_KEY = re.compile(r"^(?=[\w-]+ *:)", re.MULTILINE)

Pair = tuple[yaml.Node, yaml.Node]


def top_level(content: bytes) -> tuple[list[Pair], list[ConfigError]]:
    """The file's keys and values. Broken YAML costs only the top-level keys under which it stands."""
    if len(content) > MAX_BYTES:
        return [], [ConfigError(1, f"the file is larger than {MAX_BYTES // 1024} KB")]
    text = _quote_patterns(webencodings.decode(content, "utf-8")[0].replace("\r\n", "\n"))
    pairs, errors = _compose(text)
    blocks = TOP_LEVEL_KEY.split(text)
    if errors and len(blocks) <= MOST_BLOCKS:
        found: list[ConfigError] = []
        lines_above = 0
        for block in blocks:
            more, broken = _compose("\n" * lines_above + block)
            pairs, found, lines_above = pairs + more, found + broken, lines_above + block.count("\n")
        errors = found or errors
    return pairs, errors


def line_of(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def _quote_patterns(text: str) -> str:
    anchors = set(re.findall(r"&([\w-]+)", text))

    def quoted(value: str) -> str:
        word = value.strip()
        return value if word[1:] in anchors else "'{}' ".format(word.replace("'", "''"))

    def quoted_items(items: re.Match[str]) -> str:
        return FLOW_ITEM.sub(lambda item: item[1] or item[2] + quoted(item[3]), items[0])

    return FLOW_LIST.sub(quoted_items, BLOCK_VALUE.sub(lambda found: found[1] + quoted(found[2]), text))


def _compose(text: str) -> tuple[list[Pair], list[ConfigError]]:
    try:
        if error := _unsupported(text):
            return [], [error]
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        # An open bracket or quotation mark is noticed only lines later.
        is_open = re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if is_open else error.problem_mark
        problem = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else str(error.problem)
        return [], [ConfigError(mark.line + 1 if mark else 1, problem)]
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        return [], [ConfigError(line, "this character is not allowed; save the file as UTF-8")]
    if isinstance(root, yaml.MappingNode):
        return root.value, []
    if root is None or not root.value:
        return [], []
    return [], [ConfigError(line_of(root), "expected settings, such as `enabled: true`")]


def _unsupported(text: str) -> ConfigError | None:
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            return ConfigError(line, "aliases and tags are not supported; quote what starts with * or !")
        if depth > MAX_DEPTH:
            return ConfigError(line, "this is nested too deeply")
    return None

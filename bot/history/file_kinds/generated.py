"""Telling from its first lines that a tool wrote a file. The notices are those that GitHub Linguist knows."""

import re

from bot.git.patch import Hunk

HEADER_BYTES = 4096
LFS_POINTER = b"version https://git-lfs."
MINIFIED_LINE = 1000  # Bytes.
# The comments before the first code. A notice further down is more likely a generator's own text.
HEADER = re.compile(
    rb"""(?:[\s{]|\xef\xbb\xbf|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|\"\"\".*?\"\"\"|\(\*.*?\*\)"""
    rb"""|(?://|--|[#;%!']|<[?!]|\.\\"|dnl |package |"(?:_|//|\$comment))[^\n]*)*+""",
    re.DOTALL,
)
NOTICE = re.compile(
    rb"@generated|<auto-?generated|generated(?s:.{0,200}?)(?:do not|don't) (?:edit|modify)"
    rb"|do not (?:edit|modify)(?s:.{0,200}?)generated"
    rb"|^[^\w\n]*(?:(?:note|warning)\W+)?(?:this|the following) (?:file|code|class) (?:is|was|has been) "
    rb"(?:an? )?(?:auto-?|automatically |machine.)?generated"
    rb"|^[^\w\n]*this is an? (?:auto-?|automatically )?generated file"
    # What Django starts for a project is then kept by hand.
    rb"|^[^\w\n]*(?:code |parser |auto-?|automatically )?generated (?:by(?! '?django)|from|auto|with|using)",
    re.MULTILINE,
)
JAVA_ANNOTATION = re.compile(rb"^@(?:[\w.]+\.)?generated\(", re.MULTILINE)


def is_generated_after(path: str, first: Hunk, was_generated: bool) -> bool:
    """A file stays generated until an edit of its first lines takes the notice away."""
    if first.start:
        return was_generated
    at = first.body.find(b"\n+") if first.added else len(first.body)
    _, new = Hunk(0, 0, 0, b"", first.body[at : at + HEADER_BYTES]).sides()
    return looks_generated(path, new) or (
        was_generated and not looks_generated(path, first.sides()[0][:HEADER_BYTES])
    )


def looks_generated(path: str, start_of_file: bytes) -> bool:
    if start_of_file.startswith(LFS_POINTER):
        return True
    if path.endswith((".js", ".css")) and max(map(len, start_of_file.split(b"\n", 10)[:10])) > MINIFIED_LINE:
        return True
    start = start_of_file.lower()
    if b"generated" not in start:
        return False
    header = HEADER.match(start)
    return bool((header and NOTICE.search(header[0])) or JAVA_ANNOTATION.search(start))

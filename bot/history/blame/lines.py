"""What is remembered about a line of a file, packed into one integer so that a file is a flat array.

From the lowest bits:
  blame   the step that `git blame` names
  origin  the position of the commit that wrote this code, looking through cosmetic changes
  first   the position of the commit that wrote the line's earliest form
  state   the block comment or long string that is still open at the end of the line, or 0
"""

from array import array
from typing import TypeAlias

Lines: TypeAlias = "array[int]"

BITS = 20
NOBODY = (1 << BITS) - 1  # Also the mask for one field.
ORIGIN, FIRST, STATE = BITS, 2 * BITS, 3 * BITS
AUTHORSHIP = (NOBODY << ORIGIN) | (NOBODY << FIRST)  # Set for a line that holds no code.
UNREAD = 7  # The state of the lines of a file that has only been counted so far.
WITHOUT_STATE = (1 << STATE) - 1
MAX_COMMITS = 1_000_000


def repeated(line: int, count: int) -> Lines:
    return array("q", (line,)) * count


def state_before(lines: Lines, index: int) -> int:
    return lines[index - 1] >> STATE if index else 0

"""How much of a change Emblem reads. docs/how-it-works.md states these limits."""

from bot.errors import EmblemError

MB = 2**20

# Past these, a file's lines are counted but not read, or not counted either.
MAX_FILE_BYTES = 8 * MB
BIG_FILES = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}")  # Tells git so.
MAX_FILE_LINES = 1_000_000
BULK_PATCH = 8 * MB  # In a larger patch, such as an import of a library, new and deleted files are not read.
MAX_READ_PATCH = 64 * MB  # In a larger one, no file is read.
MAX_READ_LINES = 1_000_000  # Nor in one that changes more lines in the files that would be read.
MAX_READ_HUNKS = 150_000  # Nor in one that edits more places.
MAX_LINE_BYTES = 1000  # The rest of a line is compared, but not searched for names.
MAX_MESSAGE_BYTES = MB  # The rest is cut off.
MAX_TREE_LISTING = 128 * MB  # About a million files. Past it, only the top .gitattributes is obeyed.

# Past these, one diff is too large: a landed commit is set aside, and a pending change is refused.
MAX_FILES = 250_000
MAX_SECTION_BYTES = 64 * MB  # The list of its files, or the patch of one.
MAX_HUNKS = 500_000
MAX_PATCH = 2048 * MB
MAX_OPENED_LINES = 20_000_000  # The length of all the files that it edits, or deletes and reads.
GIT_MEMORY = 480 * MB
GIT_SECONDS = 120

# Past these, a pending change is refused.
MAX_CHANGE_COMMITS = 20_000
MAX_CHANGE_FILES = 100_000  # These three are totals of its commits' diffs and its whole diff.
MAX_CHANGE_PATHS = 32 * MB
MAX_CHANGE_LINES = 5_000_000
MAX_CHANGE_MESSAGES = 32 * MB
MAX_CHANGE_PATCH = 256 * MB
CHANGE_GIT_SECONDS = 20
CHANGE_SECONDS = 90


class ChangeTooLarge(EmblemError):
    """Trying again gives the same result."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"this change is too large to read: {self.reason}"

"""What the scan knows about each commit.

Commits are numbered in landing order: the main line oldest first, with a branch's commits just before the
merge that brought them in. A commit's *position* is its index among the non-merge commits in that order,
so new commits only ever append.
"""

from enum import IntEnum, StrEnum

from msgspec import Struct


class FileKind(IntEnum):
    PRODUCTION = 0
    TEST = 1
    DOCUMENTATION = 2
    BUILD = 3  # And deployment.
    VENDORED = 4
    GENERATED = 5
    DATA = 6  # Images, fonts, tables, translations, and the settings of editors and linters.

    @property
    def is_product(self) -> bool:
        """What runs for users, and what builds and deploys it. Only this can have a bug, or be a risk."""
        return self in PRODUCT_KINDS


PRODUCT_KINDS = frozenset({FileKind.PRODUCTION, FileKind.BUILD})  # Quicker than the property in a loop.


class Loss(IntEnum):
    DELETED = 0
    DISABLED = 1
    ASSERTIONS = 2  # Lines of a test that stays.


class LostTest(Struct, array_like=True, gc=False):
    loss: Loss
    name: str  # Empty where the change does not show it.
    line: int  # In the new version of the file.
    writer: int  # Position of the commit that added it.
    names_gone: bool  # It uses a name that the same change takes out of the product.


class FileChange(Struct, array_like=True, gc=False):
    path: str
    file_id: int  # Stays the same across renames.
    status: str  # A added, M modified, D deleted, R renamed.
    kind: FileKind
    added: int
    deleted: int
    lines_before: int
    hunks: int
    # The added and deleted lines that are not blank, comments, re-spaced or moved.
    code_added: int
    code_deleted: int
    set_aside: bool  # Past a size limit, so its lines were not read.
    # The rest is counted only for the product.
    code_moved: int = 0  # Or indented anew, where that matters.
    code_gained: int = 0  # Added lines of code that it does not delete elsewhere, less type annotations.
    new_names: int = 0  # Distinct names and constants in the code that it adds, and not in what it replaces.
    branches: int = 0  # How many more, or fewer, conditions and loops the file has.
    shapes: int = 0  # Distinct forms of line, going by punctuation alone, that it brings in or takes out.
    rewritten: tuple[int, ...] = ()  # Positions of the commits that wrote the code that it changes.
    neighbours: tuple[int, ...] = ()  # And of the others that wrote the code next to its edits.
    digests: bytes = b""  # Of its hunks, unless the file is new or deleted. See effects/digests.py.
    # For any kind of file.
    old_path: str = ""  # Before a rename.
    lost_tests: tuple[LostTest, ...] = ()

    @property
    def alters_product(self) -> bool:
        return self.kind in PRODUCT_KINDS and bool(self.code_added or self.code_deleted or self.code_moved)


class Commit(Struct, array_like=True, gc=False):
    sha: str
    authored: int  # Seconds since the epoch, as the commit states them.
    # The time that history had reached with it. Never decreases, and one wrong date hardly moves it.
    clock: int
    author: str  # As written in the commit; `History.author_name` applies .mailmap.
    email: str
    is_bot: bool
    message: str
    patch_id: str  # Equal for the same edit after a rebase, squash or cherry-pick. Empty without an edit.
    files: list[FileChange]
    rewritten: dict[int, int]  # Position of an earlier commit -> its lines that this one changes or deletes.

    @property
    def subject(self) -> str:
        return self.message.lstrip().partition("\n")[0].strip()


class Evidence(StrEnum):
    CONFIRMED = "confirmed"  # By an answer. The scan never gives it.
    STATED = "stated"
    REVERT = "revert"
    CHANGED_LINES = "changed-lines"
    NEIGHBOURING_LINES = "neighbouring-lines"
    SAME_FUNCTION = "same-function"
    SHARED_IDENTIFIERS = "shared-identifiers"
    SAME_FILE = "same-file"
    SIMILAR_SUBJECT = "similar-subject"
    RECENT = "recent"


class Link(Struct, array_like=True, gc=False):
    """If the commit at position `fix` is a fix, the earlier one at `introducer` is suspected."""

    fix: int
    introducer: int
    evidence: Evidence
    confidence: float

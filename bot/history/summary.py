"""The lasting record of a change, from its edited files."""

import hashlib
from collections.abc import Sequence

from bot.git.limits import MAX_FILE_BYTES
from bot.git.objects import Header, Objects
from bot.history.blame.edits import EditedFile, Names
from bot.history.blame.lines import NOBODY, ORIGIN
from bot.history.code_metrics import drop_inline_tests, measure_code
from bot.history.effects.digests import digest_edits
from bot.history.effects.lost_tests import lost_tests
from bot.history.people import is_bot
from bot.history.records import PRODUCT_KINDS, Commit, FileChange


def summarise(
    sha: str, header: Header, clock: int, files: Sequence[EditedFile], names: Names, objects: Objects
) -> Commit:
    rewritten: dict[int, int] = {}
    changes = []
    patch = hashlib.sha1(usedforsecurity=False)
    lost = lost_tests(files, objects.content)
    for file in files:
        diff = file.diff
        added = deleted = code_added = code_deleted = moved = 0
        owners: dict[int, int] = {}
        if diff.path.endswith(".rs") and file.kind in PRODUCT_KINDS:
            drop_inline_tests(file)
        for hunk in file.hunks:
            added, deleted = added + hunk.added, deleted + hunk.deleted
        patch.update(b"\0%s\0%d %d" % (diff.path.encode(), added, deleted))
        for edit in file.edits:
            patch.update(edit.hunk.body)
            code_added, code_deleted = code_added + edit.code_added, code_deleted + len(edit.changed)
            moved += len(edit.shifted)
            for line in edit.changed:
                owner = line >> ORIGIN & NOBODY
                owners[owner] = owners.get(owner, 0) + 1
        owners.pop(NOBODY, None)
        for owner, lines in owners.items():
            rewritten[owner] = rewritten.get(owner, 0) + lines
        if not file.edits:
            patch.update(diff.blob)
            code_added, code_deleted = (added, deleted) if file.holds_code else (0, 0)
        if file.restated and not code_added + code_deleted:
            code_deleted = len(file.restated)  # Comment marks around code switch it off or on.
        too_large = diff.is_binary and max(map(objects.size, (diff.blob, *diff.old_blobs))) > MAX_FILE_BYTES
        changes.append(
            FileChange(
                diff.path,
                file.file_id,
                "M" if diff.status == "T" else diff.status,
                file.kind,
                added,
                deleted,
                0 if diff.is_binary else file.lines_before,
                len(file.hunks),
                code_added,
                code_deleted,
                set_aside=too_large or not diff.has_text,
            )
        )
        if file.kind in PRODUCT_KINDS and file.edits:
            change = changes[-1]
            change.code_moved = moved
            if diff.status != "D":
                change.rewritten = tuple(owners)
                measure_code(file, change)
                if diff.status != "A":
                    change.digests = digest_edits(file, names.kept)
        if diff.status == "R":
            changes[-1].old_path = diff.old_paths[0]
        if diff.path in lost:
            changes[-1].lost_tests = tuple(lost[diff.path])
    authored, _, author, email, message = header
    patch_id = patch.hexdigest()[:20] if files else ""
    return Commit(
        sha,
        authored,
        clock,
        author,
        email,
        is_bot(author, email),
        message,
        patch_id,
        changes,
        rewritten,
    )

"""Files from npm packages, fetched once."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

DOWNLOADS = Path(__file__).parents[1] / "node_modules" / ".files"


def npm_file(package, member):
    """Only the one file is unpacked; a package can be 400 MB in full."""
    path = DOWNLOADS / f"{package.rpartition('/')[2]}-{Path(member).name}"
    if not path.exists():
        DOWNLOADS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, check=True)
            with tarfile.open(next(Path(scratch).iterdir())) as archive:
                path.write_bytes(archive.extractfile(f"package/{member}").read())
    return path

"""Models as joblib files. Loading a pickle runs code, so only files that this installation signed load."""

import hmac
import io
import secrets
import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib

import models
from bot.files import exclusive, write_atomically

SIGNATURE_BYTES = 32
SHIPPED = Path(models.__file__).parent
# Raise it whenever a stored model would come out differently, or a class inside one is moved or changed.
MODELS_VERSION = 6


class ModelFiles:
    def __init__(self, directory: Path, key_file: Path) -> None:
        self._directory = directory
        with exclusive(key_file.with_suffix(".lock")):
            if not key_file.exists():
                write_atomically(key_file, secrets.token_bytes(32))
        self._key = key_file.read_bytes()

    def save(self, name: str, model: object) -> None:
        buffer = io.BytesIO()
        joblib.dump(model, buffer)
        content = buffer.getvalue()
        write_atomically(self._path(name), content + self._sign(name, content), is_rebuildable=True)

    def load(self, name: str) -> Any:
        """None if the file is missing, damaged, someone else's, or from another version."""
        try:
            signed = self._path(name).read_bytes()
        except FileNotFoundError:
            return None
        content, signature = signed[:-SIGNATURE_BYTES], signed[-SIGNATURE_BYTES:]
        if not hmac.compare_digest(signature, self._sign(name, content)):
            return None
        return joblib.load(io.BytesIO(content))

    def delete(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._directory / f"{name}.joblib"

    def _sign(self, name: str, content: bytes) -> bytes:
        signature = hmac.new(
            self._key, f"{model_versions()} {self._directory.name} {name}\n".encode(), "sha256"
        )
        signature.update(content)
        return signature.digest()


@cache
def model_versions() -> str:
    """A stored model is of no use with other shipped tables, or other versions of these libraries."""
    tables = (path for path in sorted(SHIPPED.glob("*/*.*")) if path.suffix in (".json", ".toml", ".tsv"))
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in tables))
    return " ".join([f"{MODELS_VERSION}.{checksum}", *map(version, ("joblib", "numpy", "scikit-learn"))])

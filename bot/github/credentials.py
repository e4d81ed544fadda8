"""The App's identity: from the environment, or from the file that the setup page wrote."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.errors import EmblemError
from bot.files import write_atomically
from bot.settings import Settings


@dataclass(frozen=True)
class Credentials:
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    client_id: str = ""  # These two let people sign in. An App can work without them.
    client_secret: str = field(default="", repr=False)
    registered_url: str = ""  # The public address that was given at setup.


def credentials_path(settings: Settings) -> Path:
    return settings.home / "credentials.json"


def public_url(settings: Settings) -> str:
    """Where GitHub and browsers reach the server, without a final slash. Empty if nobody has said."""
    stated = os.environ.get("EMBLEM_PUBLIC_URL", "").strip().rstrip("/")
    return stated or _stored(credentials_path(settings)).registered_url


def load_credentials(settings: Settings) -> Credentials | None:
    """None until the App is set up. Each variable overrides its stored value."""
    stored = _stored(credentials_path(settings))
    values = {
        "EMBLEM_APP_ID": os.environ.get("EMBLEM_APP_ID", "").strip() or stored.app_id,
        "EMBLEM_PRIVATE_KEY": _key_from_environment() or stored.private_key,
        "EMBLEM_WEBHOOK_SECRET": os.environ.get("EMBLEM_WEBHOOK_SECRET") or stored.webhook_secret,
    }
    missing = [name for name, value in values.items() if not value]
    if len(missing) == len(values):
        return None
    if missing:
        raise EmblemError(
            f"set {' and '.join(missing)} too, or unset all the App's credentials to use /setup"
        )
    if values["EMBLEM_APP_ID"] != stored.app_id:  # What else is stored is another App's.
        stored = Credentials("", "", "")
    client_id = os.environ.get("EMBLEM_CLIENT_ID", "").strip() or stored.client_id
    client_secret = os.environ.get("EMBLEM_CLIENT_SECRET", "").strip() or stored.client_secret
    if bool(client_id) != bool(client_secret):
        raise EmblemError("set both EMBLEM_CLIENT_ID and EMBLEM_CLIENT_SECRET, or neither")
    app_id, private_key, webhook_secret = values.values()
    credentials = Credentials(
        app_id, private_key, webhook_secret, client_id, client_secret, stored.registered_url
    )
    _check_key(credentials.private_key)
    return credentials


def require_credentials(settings: Settings) -> Credentials:
    credentials = load_credentials(settings)
    if credentials is None:
        raise EmblemError("the App has no credentials; run `emblem serve` and open the link that it prints")
    return credentials


def store_credentials(settings: Settings, credentials: Credentials) -> None:
    write_atomically(credentials_path(settings), msgspec.json.encode(credentials))


def _stored(path: Path) -> Credentials:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Credentials)
    except FileNotFoundError:
        return Credentials("", "", "")
    except (OSError, msgspec.DecodeError) as error:
        raise EmblemError(f"cannot read {path}; restore it, or delete it and set the App up again") from error


def _key_from_environment() -> str:
    if key := os.environ.get("EMBLEM_PRIVATE_KEY"):
        return key.replace("\\n", "\n")  # Many secret stores hold one line only.
    path = os.environ.get("EMBLEM_PRIVATE_KEY_PATH")
    if not path:
        return ""
    try:
        key = Path(path).expanduser().read_text(encoding="ascii", errors="replace")
    except OSError as error:
        # The value is not quoted, in case it is the key itself.
        raise EmblemError(
            f"cannot read the private key at EMBLEM_PRIVATE_KEY_PATH: {error.strerror}"
        ) from None
    _check_key(key)
    return key


def _check_key(pem: str) -> None:
    try:
        key = load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise EmblemError("the private key is not an RSA key in PEM form; use the .pem file that GitHub gave")

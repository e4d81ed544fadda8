"""The Action's steps before Emblem is installed. They run as a script, on the standard library alone."""

import hashlib
import os
import platform
import subprocess
import sys
import time
import venv
from pathlib import Path

SOURCE = Path(__file__).parents[2]


def work_directory() -> Path:
    return Path(os.environ["RUNNER_TEMP"], "emblem")


def set_outputs(outputs: dict[str, str]) -> None:
    with Path(os.environ["GITHUB_OUTPUT"]).open("a") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


def may_save(event: str) -> str:
    """A cache holds code. GitHub keeps a pull request's apart, but shares a branch's with everyone.

    Other events, such as pull_request_target, let strangers start a run that writes as the default branch.
    """
    if event in ("push", "schedule", "workflow_dispatch"):
        return "daily"
    return "if-cold" if event == "pull_request" else "never"


def install_key() -> str:
    """An environment holds absolute paths, so it fits only the same Python and the same place."""
    digest = hashlib.sha256(
        f"{sys.version} {sys.executable} {platform.libc_ver()} {work_directory()}".encode()
    )
    files = [SOURCE / "pyproject.toml", SOURCE / "constraints.txt"]
    files += [path for package in ("bot", "models") for path in sorted((SOURCE / package).rglob("*"))]
    for path in files:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(bytes(path.relative_to(SOURCE)) + path.read_bytes())
    return f"emblem-{sys.platform}-{platform.machine()}-{digest.hexdigest()[:16]}"


def plan() -> None:
    key = install_key()
    keys = {"install-key": f"{key}-install", "scan-prefix": f"{key}-scan-"}
    today = time.strftime("%Y%m%d", time.gmtime())
    set_outputs(
        keys | {"scan-key": f"{key}-scan-{today}", "may-save": may_save(os.environ["GITHUB_EVENT_NAME"])}
    )


def install() -> None:
    directory, key = work_directory() / "venv", install_key()
    marker = directory / "installed"
    if marker.exists() and marker.read_text() == key:
        return
    venv.create(directory, clear=True, symlinks=True, with_pip=True)
    pip = [
        str(directory / "bin/python"),
        "-I",
        "-m",
        "pip",
        "--disable-pip-version-check",
        "install",
        "--quiet",
    ]
    if subprocess.run([*pip, "--constraint", str(SOURCE / "constraints.txt"), str(SOURCE)]).returncode:
        sys.exit("Emblem could not be installed; pip's message is above.")
    marker.write_text(key)


if __name__ == "__main__":
    if sys.platform == "win32" or sys.version_info[:2] < (3, 11):
        sys.exit("Emblem needs Linux or macOS, and Python 3.11 or newer.")
    {"plan": plan, "install": install}[sys.argv[1]]()

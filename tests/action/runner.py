"""Runs action.yml's steps as a runner would, with GitHub's cache and its scopes kept in a folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).parents[2]
ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())


@dataclass
class Run:
    status: int = 0
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)
    seconds: dict = field(default_factory=dict)  # For each step that ran.
    saved: list = field(default_factory=list)

    @property
    def commands(self):
        """(name, properties, message) of each line that the runner would obey."""
        obeyed, resume = [], None
        for line in self.log.splitlines():
            found = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line) or re.search(
                r"##\[([\w-]+) ?(.*?)](.*)", line
            )
            if found and resume:
                resume = None if found[1] == resume else resume
            elif found and found[1] == "stop-commands":
                resume = found[3]
            elif found:
                obeyed.append((found[1], dict(re.findall(r"(\w+)=([^,]*)", found[2])), found[3]))
        return obeyed


class Runner:
    """Unless it `installs`, the Emblem under test stands in for the install's cache."""

    def __init__(self, directory, server, name, token="", installs=False):
        self.temp, self.workspace, self.caches = (
            Path(directory, part) for part in ("temp", "work", "caches")
        )
        self.server, self.name, self.token, self.installs = server, name, token, installs

    def check_out(self, source, ref):
        """As actions/checkout does: a new clone of one commit."""
        shutil.rmtree(self.workspace, ignore_errors=True)
        self.workspace.mkdir(parents=True)
        for command in (
            ["init", "-q"],
            ["remote", "add", "origin", f"{self.server}/{self.name}"],
            ["fetch", "-q", "--depth=1", f"file://{source}", ref],
            ["checkout", "-q", "FETCH_HEAD"],
        ):
            subprocess.run(["git", *command], cwd=self.workspace, check=True)

    def run(self, event_name, event, ref, sha="", **inputs):
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir(parents=True)
        (self.temp / "event.json").write_text(json.dumps(event))
        (self.temp / "summary").touch()
        self._ref, self._run = ref, Run()
        self._context = {"github.token": self.token, "runner.temp": str(self.temp)}
        for name, about in ACTION["inputs"].items():
            self._context[f"inputs.{name}"] = inputs.get(
                name.replace("-", "_"), self._expand(about["default"])
            )
        self._environment = os.environ | {
            "GITHUB_ACTION_PATH": str(CHECKOUT),
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_REF": ref,
            "GITHUB_REPOSITORY": self.name,
            "GITHUB_SERVER_URL": self.server,
            "GITHUB_SHA": sha,
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_TEMP": str(self.temp),
        }
        for step in ACTION["runs"]["steps"]:
            if self._is_due(step.get("if", "True")):
                started = time.perf_counter()
                outputs = self._shell(step) if "run" in step else self._use(step)
                self._run.seconds[step.get("id", "save")] = time.perf_counter() - started
                self._context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}
        self._run.outputs = {name: self._expand(about["value"]) for name, about in ACTION["outputs"].items()}
        self._run.summary = (self.temp / "summary").read_text()
        return self._run

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: self._context.get(found[1], ""), str(text))

    def _is_due(self, condition):
        if self._run.status and "!cancelled()" not in condition:
            return False
        python = re.sub(r"steps\.[\w.-]+", lambda found: repr(self._context.get(found[0], "")), condition)
        return eval(python.replace("!cancelled()", "True").replace("&&", "and").replace("||", "or"))

    def _shell(self, step):
        output = self.temp / "output"
        output.write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", self._expand(step["run"])],
            cwd=self._expand(step.get("working-directory", self.workspace)),
            env=self._environment | {name: self._expand(value) for name, value in step["env"].items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._run.status, self._run.log = done.returncode, self._run.log + done.stdout
        return dict(line.split("=", 1) for line in output.read_text().splitlines())

    def _use(self, step):
        action, given = step["uses"].partition("@")[0], {k: self._expand(v) for k, v in step["with"].items()}
        if action == "actions/setup-python":
            return {"python-path": sys.executable}
        path, key = Path(given["path"]), given["key"]
        if path.name == "venv" and not self.installs:
            (path / "bin").mkdir(parents=True)
            (path / "bin/emblem").symlink_to(Path(sys.executable).with_name("emblem"))
            (path / "installed").write_text(key.removesuffix("-install"))
            return {"cache-hit": "true"}
        if action == "actions/cache/save":
            (self.caches / self._ref).mkdir(parents=True, exist_ok=True)
            with tarfile.open(self.caches / self._ref / key, "x") as archive:
                archive.add(path, path.name)
            self._run.saved.append(path.name)
            return {}
        for scope in (self._ref, "refs/heads/main"):
            for stored in sorted(
                (self.caches / scope).glob(given.get("restore-keys", key) + "*"), reverse=True
            ):
                path.parent.mkdir(exist_ok=True)
                subprocess.run(["tar", "-xf", stored, "-C", path.parent], check=True)
                return {"cache-hit": str(stored.name == key).lower(), "cache-matched-key": stored.name}
        return {}

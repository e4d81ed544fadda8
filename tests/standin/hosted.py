"""One repository on the stand-in, and what people do there. Each deed sends GitHub's event."""

import copy
import subprocess

from tests.standin import shapes

ZEROS = "0" * 40


class Hosted:
    def __init__(self, hub, name, source, installation):
        self.hub, self.name, self.source, self.installation = hub, name, str(source), installation
        self.id = next(hub.ids)
        self.path = hub.directory / f"{self.id}.git"
        subprocess.run(
            ["git", "clone", "-q", "--bare", self.source, self.path], check=True, capture_output=True
        )
        self.default_branch = self.git("symbolic-ref", "--short", "HEAD")
        self.has_issues, self.archived, self.installed = True, False, True
        self.issues, self.pulls, self.comments, self.check_runs = {}, {}, [], []
        self.is_public, self.former_names, self.suite_preferences = False, [], []
        self.transferred = {}  # An issue's number -> the path of what it became.
        self.commit_lag = 0  # So many requests about a commit do not find it yet.
        self.reactions = {}  # Comment id -> the App's reactions.

    def git(self, *args):
        done = subprocess.run(["git", "--git-dir", self.path, *args], capture_output=True, text=True)
        return done.stdout.strip() if done.returncode == 0 else ""

    def resolve(self, ref):
        return self.git("rev-parse", "--verify", "-q", f"{ref}^{{commit}}") or ZEROS

    def checks(self, name):
        return [run for run in self.check_runs if run["name"] == f"emblem / {name}"]

    @property
    def report(self):
        (issue,) = (issue for issue in self.issues.values() if issue["user"]["login"] == shapes.BOT)
        return issue

    @property
    def replies(self):
        return [comment["body"] for comment in self.comments if comment["user"]["login"] == shapes.BOT]

    def send(self, event, by="maintainer", **fields):
        shared = {"repository": shapes.repository(self), "sender": shapes.user(by)}
        shared["installation"] = {"id": self.installation, "node_id": "I"}
        return self.hub.send(event, copy.deepcopy(shared | fields))

    def installation_event(self, action):
        """created, deleted, suspend or unsuspend; or added or removed, for this repository alone."""
        self.installed = action not in ("deleted", "removed")
        about = shapes.installation(self.installation, self.hub.permissions, self.hub.events)
        payload = {"action": action, "installation": about, "sender": shapes.user("maintainer")}
        entries = [shapes.repository_entry(self)]
        if action in ("added", "removed"):
            payload |= shapes.each("repositories_added repositories_removed", [])
            payload |= {f"repositories_{action}": entries, "repository_selection": "selected"}
            return self.hub.send("installation_repositories", payload | {"requester": None})
        (self.hub.suspended.add if action == "suspend" else self.hub.suspended.discard)(self.installation)
        return self.hub.send(
            "installation", payload | ({"repositories": entries} if action == "created" else {})
        )

    def install(self):
        return self.installation_event("created")

    def receive(self, revision, ref):
        """Take `revision` from the source clone, without an event. An empty one deletes the ref."""
        if revision:
            self.git("fetch", "-q", "--no-tags", self.source, f"+{revision}:{ref}")
        else:
            self.git("update-ref", "-d", ref)
        return self.resolve(ref)

    def push(self, revision="HEAD", ref=None):
        ref = ref or f"refs/heads/{self.default_branch}"
        before, after = self.resolve(ref), self.receive(revision, ref)
        flags = {"created": before == ZEROS, "deleted": after == ZEROS}
        flags["forced"] = not any(flags.values()) and self.git("merge-base", before, after) != before
        rest = {"base_ref": None, "compare": shapes.URL, "commits": [], "head_commit": None}
        return self.send("push", ref=ref, before=before, after=after, pusher={"name": "ada"}, **flags, **rest)

    def add_issue(self, author, title, body="", labels=()):
        number = max([*self.issues, *self.transferred], default=0) + 1
        self.issues[number] = shapes.issue(number, author, title, body, labels)
        self.issues[number]["repository_url"] = f"{self.hub.url}/api/v3/repos/{self.name}"
        return self.issues[number]

    def open_pull(self, revision="HEAD", base=None, by="stranger", body="", labels=()):
        """From a fork: the commits are reachable only through refs/pull."""
        about = self.add_issue(by, "A change", body, labels)
        about["pull_request"] = {"url": shapes.URL}
        number, base = about["number"], base or self.default_branch
        head = self.receive(revision, f"refs/pull/{number}/head")
        self.pulls[number] = shapes.pull(self, about, ("topic", head), (base, self.resolve(base)))
        self.pull_event(number, "opened")
        return number

    def update_pull(self, number, revision="HEAD"):
        head = self.pulls[number]["head"]
        before, head["sha"] = head["sha"], self.receive(revision, f"refs/pull/{number}/head")
        return self.pull_event(number, "synchronize", before=before, after=head["sha"])

    def land_pull(self, number):
        """The source clone's HEAD is its merge, squash or rebase."""
        pushed = self.push()["payload"]["after"]
        self.pulls[number] |= {"state": "closed", "merged": True, "merge_commit_sha": pushed}
        return self.pull_event(number, "closed")

    def pull_event(self, number, action, **fields):
        pull = self.pulls[number]
        return self.send("pull_request", action=action, number=number, pull_request=pull, **fields)

    def queue_merge(self, revision="HEAD"):
        base_ref = f"refs/heads/{self.default_branch}"
        ref = f"refs/heads/gh-readonly-queue/{self.default_branch}/pr-1"
        head = self.push(revision, ref)["payload"]["after"]
        group = {"head_sha": head, "head_ref": ref, "head_commit": shapes.commit(head)}
        group |= {"base_sha": self.resolve(base_ref), "base_ref": base_ref}
        return self.send("merge_group", action="checks_requested", merge_group=group)

    def press(self, run, label, by="maintainer"):
        (identifier,) = (action["identifier"] for action in run["actions"] if action["label"] == label)
        fields = {"check_run": shapes.check_run(run), "requested_action": {"identifier": identifier}}
        return self.send("check_run", by, action="requested_action", **fields)

    def rerun(self, run):
        return self.send("check_run", action="rerequested", check_run=shapes.check_run(run))

    def rerun_suite(self, sha):
        return self.send("check_suite", action="rerequested", check_suite=shapes.check_suite(sha))

    def comment(self, on, body, by="maintainer"):
        """`on` is the number of an issue or pull request, or a commit's SHA."""
        on_commit = isinstance(on, str)
        comment = shapes.comment(next(self.hub.ids), by, body, on if on_commit else None)
        self.comments.append(comment | {"on": on})
        if on_commit:
            self.send("commit_comment", by, action="created", comment=comment)
        else:
            self.send("issue_comment", by, action="created", comment=comment, issue=self.issues[on])
        return self.comments[-1]

    def edit_issue(self, issue, body, by="maintainer"):
        previous = issue["body"]
        issue |= {"body": body, "updated_at": shapes.now()}
        return self.send("issues", by, action="edited", issue=issue, changes={"body": {"from": previous}})

    def transfer_issue(self, number, target):
        issue = self.issues.pop(number)
        moved = target.add_issue(issue["user"]["login"], issue["title"], issue["body"])
        self.transferred[number] = f"{target.name}/issues/{moved['number']}"

    def rename(self, name):
        self.former_names.append(self.name)
        previous, self.name = self.name.partition("/")[2], name
        return self.send("repository", action="renamed", changes={"repository": {"name": {"from": previous}}})

    def rename_account(self):
        fields = {"account": shapes.user(self.name.partition("/")[0]), "target_type": "Organization"}
        return self.send(
            "installation_target", action="renamed", changes={"login": {"from": "acme"}}, **fields
        )

    def transfer(self, name, installation):
        self.name, self.installation = name, installation
        return self.send("repository", action="transferred", changes={"owner": {"from": {}}})

    def set_default_branch(self, branch):
        previous, self.default_branch = self.default_branch, branch
        self.git("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        return self.send("repository", action="edited", changes={"default_branch": {"from": previous}})

    def set_archived(self, archived):
        self.archived = archived
        return self.send("repository", action="archived" if archived else "unarchived")

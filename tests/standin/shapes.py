"""GitHub's JSON objects, with every field that its schemas require."""

from datetime import UTC, datetime

CLIENT_ID, CLIENT_SECRET = "Iv1.0", "client-secret"
APP_ID = 4242
BOT = "emblem-test[bot]"
URL = "http://127.0.0.1/unused"  # Emblem must never follow an address from a payload or a reply.
THEN = "2020-01-01T00:00:00Z"

USER_LINKS = (
    "avatar events followers following gists html organizations received_events repos starred subscriptions"
)
REPOSITORY_LINKS = """archive assignees blobs branches clone collaborators comments commits compare contents
    contributors deployments downloads events forks git git_commits git_refs git_tags hooks html issue_comment
    issue_events issues keys labels languages merges milestones notifications pulls releases ssh stargazers
    statuses subscribers subscription svn tags teams trees"""


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def each(names, value):
    return dict.fromkeys(names.split(), value)


def links(names):
    return {f"{name}_url": URL for name in names.split()}


def node(id_, link_names="html"):
    return {"id": id_, "node_id": f"node{id_}", "url": URL} | links(link_names)


def without(shape, key):
    return {name: value for name, value in shape.items() if name != key}


def error(message):
    return {"message": message, "documentation_url": URL}


def dated():
    return each("created_at updated_at", now())


def user(login):
    kind = "Bot" if login.endswith("[bot]") else "Organization" if login == "acme" else "User"
    return node(7, USER_LINKS) | {"login": login, "type": kind, "gravatar_id": "", "site_admin": False}


def app(permissions, events):
    named = {"slug": BOT.removesuffix("[bot]"), "name": "Emblem", "description": "", "owner": user("acme")}
    events = [event for event in events if event != "installation_target"]  # Global events are not listed.
    return node(APP_ID, "html external") | dated() | named | {"permissions": permissions, "events": events}


def installation(id_, permissions, events):
    account = (
        user("acme") | each("name slug", "acme") | dated()
    )  # The schema wants an enterprise's fields too.
    return (
        {"id": id_, "app_id": APP_ID, "app_slug": "emblem-test", "account": account, "target_id": 7}
        | {"target_type": "Organization", "repository_selection": "selected"}
        | {"permissions": permissions, "events": events}
        | each("single_file_name suspended_by suspended_at", None)
        | links("access_tokens html repositories")
        | dated()
    )


def repository_entry(hosted):
    name = hosted.name.partition("/")[2]
    return {"id": hosted.id, "node_id": "R", "name": name, "full_name": hosted.name, "private": True}


def repository(hosted):
    return (
        node(hosted.id, REPOSITORY_LINKS)
        | repository_entry(hosted)
        | {"owner": user(hosted.name.partition("/")[0]), "topics": [], "visibility": "private"}
        | {"default_branch": hosted.default_branch, "archived": hosted.archived}
        | {"has_issues": hosted.has_issues}
        | each("description homepage language license mirror_url", None)
        | each("fork disabled has_discussions has_downloads has_pages has_projects has_wiki", False)
        | each("forks forks_count open_issues open_issues_count size stargazers_count", 0)
        | each("watchers watchers_count", 0)
        | each("created_at updated_at pushed_at", THEN)
    )


def labels(names):
    shared = {"color": "ffffff", "default": False} | each("description archived_at archived_by", None)
    return [node(1, "") | shared | {"name": name} for name in names]


def reactions():
    return {"url": URL} | each("total_count +1 -1 laugh confused heart hooray eyes rocket", 0)


def reaction(id_, content):
    return {"id": id_, "node_id": "R", "user": user(BOT), "content": content, "created_at": now()}


def issue_event(name, sha):
    about = {"event": name, "commit_id": sha, "commit_url": URL, "performed_via_github_app": None}
    return node(1, "") | about | {"actor": user("maintainer"), "created_at": now()}


def delivery(attempt):
    status = attempt["status_code"]
    return (
        {key: attempt[key] for key in ("id", "guid", "event", "status_code", "delivered_at")}
        | {"status": f"Invalid HTTP Response: {status}" if status else "failed to connect"}
        | ({"status": "OK"} if 200 <= status < 300 else {})
        | {"action": attempt["payload"].get("action"), "redelivery": False, "duration": 0.1}
        | each("installation_id repository_id", None)
    )


def post(id_, author, body, link_names):
    via = {"performed_via_github_app": app({}, []) if author == BOT else None}
    written = {"user": user(author), "body": body, "author_association": "NONE", "reactions": reactions()}
    return node(id_, link_names) | dated() | written | via


def issue(number, author, title, body, label_names=()):
    return (
        post(number, author, body, "html repository labels comments events")
        | {"number": number, "title": title, "state": "open", "labels": labels(label_names)}
        | {"locked": False, "assignees": [], "comments": 0}
        | each("assignee milestone closed_at active_lock_reason", None)
    )


def comment(id_, author, body, sha=None):
    where = {"commit_id": sha} | each("position line path", None) if sha else {}
    return post(id_, author, body, "html issue") | where


def pull(hosted, about, head, base):
    """`about` is its issue; `head` and `base` are (branch, sha)."""

    def side(ref, sha):
        return {"label": ref, "ref": ref, "sha": sha, "user": about["user"], "repo": repository(hosted)}

    hrefs = each("comments commits statuses html issue review_comments review_comment self", {"href": URL})
    return (
        without(about, "pull_request")
        | links("commits diff issue patch review_comment review_comments statuses")
        | {"head": side(*head), "base": side(*base), "_links": hrefs, "mergeable_state": "unknown"}
        | each("merge_commit_sha merged_at merged_by auto_merge mergeable", None)
        | each("additions deletions changed_files commits review_comments", 0)
        | each("merged draft maintainer_can_modify", False)
        | each("requested_reviewers requested_teams", [])
    )


def commit(sha):
    people = each("author committer", {"name": "Ada", "email": "ada@example.org"})
    return {"id": sha, "tree_id": sha, "message": "", "timestamp": THEN} | people


def check_run(run):
    output = {"title": run["output"]["title"], "summary": run["output"]["summary"], "text": None}
    return (
        node(run["id"], "html details")
        | {key: run[key] for key in ("name", "head_sha", "external_id", "status", "conclusion")}
        | {"output": output | {"annotations_count": 0, "annotations_url": URL}}
        | {"check_suite": {"id": 1}, "app": app({}, []), "pull_requests": []}
        | each("started_at completed_at", THEN)
    )


def check_suite(sha):
    return (
        node(1, "check_runs")
        | {"head_sha": sha, "head_commit": commit(sha), "status": "completed", "conclusion": "neutral"}
        | {"app": app({}, []), "pull_requests": [], "latest_check_runs_count": 1}
        | each("head_branch before after", None)
        | dated()
    )

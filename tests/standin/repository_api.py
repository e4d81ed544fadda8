"""The endpoints under /repos/{owner}/{repo}."""

import time

from flask import Blueprint, abort, g, redirect, request

from tests.standin import rules, shapes

repository_api = Blueprint("repository", __name__, url_prefix="/repos/<owner>/<name>")


@repository_api.url_value_preprocessor
def take_name(_endpoint, values):
    g.name = f"{values.pop('owner')}/{values.pop('name')}"


@repository_api.before_request
def authenticate():
    reachable = rules.reachable(rules.credential())
    reachable += [hosted for hosted in g.hub.repositories if hosted.is_public and request.method == "GET"]
    g.hosted = next((hosted for hosted in reachable if hosted.name == g.name), None)
    if g.hosted:
        return None
    renamed = next((hosted for hosted in reachable if g.name in hosted.former_names), None)
    return moved(request.url.replace(g.name, (renamed or abort(404, "Not Found")).name, 1))


def moved(url):
    return redirect(url, 301 if request.method == "GET" else 307)


@repository_api.get("")
@rules.needs("metadata=read")
def describe():
    return shapes.repository(g.hosted) | shapes.each("network_count subscribers_count", 0)


@repository_api.get("/collaborators/<login>/permission")
@rules.needs("metadata=read")
def permission(login):
    level = g.hub.access.get(login) or abort(404, "Not Found")
    return {"permission": level, "role_name": level, "user": shapes.user(login) | {"role_name": level}}


@repository_api.get("/pulls/<int:number>")
@rules.needs("pull_requests=read", "contents=read")
def pull(number):
    found = g.hosted.pulls.get(number) or abort(404, "Not Found")
    return found if g.version == "2022-11-28" else shapes.without(found, "merge_commit_sha")


@repository_api.get("/issues/<int:number>/events")
@rules.needs("issues=read", "pull_requests=read")
def issue_events(number):
    landed = g.hosted.pulls.get(number, {}).get("merge_commit_sha")
    return rules.page([shapes.issue_event(name, landed) for name in ("merged", "closed") if landed])


@repository_api.patch("/check-suites/preferences")
@rules.needs("checks=write")
def set_suite_preferences():
    g.hosted.suite_preferences = request.json["auto_trigger_checks"]
    return {"preferences": request.json, "repository": shapes.repository(g.hosted)}


@repository_api.post("/check-runs")
@rules.needs("checks=write")
def create_check():
    rules.require_valid_check(request.json)
    rules.require_commit(request.json["head_sha"])
    g.hosted.check_runs.append(
        {"id": next(g.hub.ids), "received": time.time(), "external_id": "", "actions": []} | request.json
    )
    return shapes.check_run(g.hosted.check_runs[-1]), 201


@repository_api.patch("/check-runs/<int:check_id>")
@rules.needs("checks=write")
def update_check(check_id):
    rules.require_valid_check(request.json)
    run = next((run for run in g.hosted.check_runs if run["id"] == check_id), None) or abort(404, "Not Found")
    annotations = run["output"].get("annotations", []) + request.json["output"].get("annotations", [])
    run |= request.json | {"output": request.json["output"] | {"annotations": annotations}}
    return shapes.check_run(run)


@repository_api.get("/commits/<sha>/check-runs")
@rules.needs("checks=read")
def list_checks(sha):
    runs = [run for run in g.hosted.check_runs if run["head_sha"] == sha]
    runs = [run for run in runs if request.args.get("check_name") in (None, run["name"])]
    if request.args.get("filter") != "all":
        runs = {run["name"]: run for run in runs}.values()
    return rules.page([shapes.check_run(run) for run in runs], "check_runs")


@repository_api.post("/issues")
@rules.needs("issues=write")
def create_issue():
    rules.require_valid_post(request.json)
    if not g.hosted.has_issues:
        abort(410, "Issues are disabled for this repo")
    return g.hosted.add_issue(shapes.BOT, request.json["title"], request.json["body"]), 201


@repository_api.get("/issues")
@rules.needs("issues=read")
def list_issues():
    state, creator = request.args.get("state", "open"), request.args.get("creator")
    issues = [issue for issue in reversed(g.hosted.issues.values()) if state in ("all", issue["state"])]
    return rules.page([issue for issue in issues if creator in (None, issue["user"]["login"])])


@repository_api.get("/issues/<int:number>")
@rules.needs("issues=read")
def get_issue(number):
    if number in g.hosted.transferred:
        return moved(f"{g.hub.url}/api/v3/repos/{g.hosted.transferred[number]}")
    return issue(number)


def issue(number):
    found = g.hosted.issues.get(number) or abort(404, "Not Found")
    return found if g.hosted.has_issues or "pull_request" in found else abort(410, "Issues are disabled")


@repository_api.patch("/issues/<int:number>")
@rules.needs("issues=write", "pull_requests=write")
def update_issue(number):
    rules.require_valid_post(request.json)
    issue(number).update(request.json)
    return issue(number)


@repository_api.post("/issues/<int:on>/comments")
@repository_api.post("/commits/<on>/comments")
@rules.needs("metadata=read")
def create_comment(on):
    sha = on if isinstance(on, str) else None
    rules.require_permission(f"{permission_for(on)}={g.hub.commit_comments_need if sha else 'write'}")
    rules.require_valid_post(request.json)
    comment = shapes.comment(next(g.hub.ids), shapes.BOT, request.json["body"], sha)
    g.hosted.comments.append(comment | {"on": on})
    return comment, 201


@repository_api.get("/issues/<int:on>/comments")
@repository_api.get("/commits/<on>/comments")
@rules.needs("metadata=read")
def list_comments(on):
    rules.require_permission(f"{permission_for(on)}=read")
    since = request.args.get("since", "")
    return rules.page([c for c in g.hosted.comments if c["on"] == on and c["updated_at"] >= since])


@repository_api.get("/issues/comments/<int:comment_id>")
@rules.needs("metadata=read")
def get_comment(comment_id):
    found = (c for c in g.hosted.comments if c["id"] == comment_id and isinstance(c["on"], int))
    comment = next(found, None) or abort(404, "Not Found")
    rules.require_permission(f"{permission_for(comment['on'])}=read")
    return comment


@repository_api.post("/issues/comments/<int:comment_id>/reactions", defaults={"on": int})
@repository_api.post("/comments/<int:comment_id>/reactions", defaults={"on": str})
@rules.needs("metadata=read")
def react(comment_id, on):
    found = (c for c in g.hosted.comments if c["id"] == comment_id and isinstance(c["on"], on))
    comment = next(found, None) or abort(404, "Not Found")
    rules.require_permission(f"{permission_for(comment['on'])}=write")
    g.hosted.reactions.setdefault(comment_id, set()).add(request.json["content"])
    return shapes.reaction(comment_id, request.json["content"]), 201


def permission_for(on):
    """A conversation belongs to a commit, a pull request or an issue."""
    return "contents" if isinstance(on, str) else "pull_requests" if "pull_request" in issue(on) else "issues"

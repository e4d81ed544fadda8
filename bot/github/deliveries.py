"""What an entry in GitHub's log of webhook deliveries means for the operator."""

from typing import Any

ACCEPTED = 202  # Any other success came from something that is not Emblem.


def is_early_ping(delivery: dict[str, Any]) -> bool:
    """GitHub pings a new App before it hands over the secret. The worker asks for that ping again."""
    return (delivery.get("event"), delivery["status_code"]) == ("ping", 503)


def why_failed(delivery: dict[str, Any]) -> str | None:
    status = delivery["status_code"] or 0
    if status == ACCEPTED:
        return None
    if status == 401:
        return "its signature was refused; give GitHub and Emblem the same secret"
    if 300 <= status < 400:
        return f"it was redirected ({status}), which GitHub does not follow; give GitHub the final address"
    if 200 <= status < 500:
        return f"it was answered {status}; check that your proxy passes /webhook to Emblem"
    return f"GitHub says “{delivery.get('status') or status}”; start the server, and let GitHub reach it"

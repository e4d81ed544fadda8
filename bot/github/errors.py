"""GitHub's failures, sorted by what to do about them."""

from bot.errors import EmblemError


class GitHubError(EmblemError):
    pass


class Refused(GitHubError):
    """Asking again would get the same answer."""

    def __init__(self, status: int, message: str, needs: str = "") -> None:
        super().__init__(message + (f" (needs {needs})" if needs else ""))
        self.status = status
        self.needs = needs  # The permissions that the endpoint accepts, if GitHub says.


class NotInstalled(Refused):
    def __init__(self, installation_id: int) -> None:
        super().__init__(404, "the App is no longer installed there")
        self.installation_id = installation_id


class Unavailable(GitHubError):
    """Try again, no sooner than `wait` seconds from now. A write may have happened all the same."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait

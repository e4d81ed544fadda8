import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def python(script):
    return subprocess.run(
        [sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True, text=True, check=True
    )


def test_importing_the_module_starts_nothing(settings):
    assert python("import app").stdout == ""
    assert not settings.home.exists()


def test_a_wsgi_server_gets_one_started_application():
    done = python("import app; print(app.app is app.app, app.app.test_client().get('/healthz').status_code)")

    link, result = done.stdout.splitlines()
    assert "/setup?token=" in link
    assert result == "True 200"

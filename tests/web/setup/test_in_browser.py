"""Setup as a new operator gets it wrong."""

import re

import pytest

from tests.standin.drivers import Served, until

pytestmark = pytest.mark.browser

NO_CREDENTIALS = dict.fromkeys(["EMBLEM_APP_ID", "EMBLEM_PRIVATE_KEY", "EMBLEM_WEBHOOK_SECRET"], "")


@pytest.fixture
def server(hub, tmp_path):
    with Served(hub, tmp_path / "server", **NO_CREDENTIALS) as server:
        server.link = until(lambda: re.search(r"http\S+/setup\S+", server.log))[0]
        yield server


def submit(page, address=None, organisation=None):
    for label, value in (("Public address", address), ("Organisation", organisation)):
        if value is not None:
            page.get_by_label(label).fill(value)
    page.get_by_role("button", name="Create the App").click()


def see(page, heading):
    page.get_by_role("heading", name=heading).wait_for()


def install_link(page):
    return page.get_by_role("link", name="Install on repositories").get_attribute("href")


def test_from_the_printed_link_to_a_working_app_and_back_again(hub, hosted, server, page, emblem):
    page.goto(server.link)
    submit(page, f"{server.url}/")
    see(page, "The App is ready")
    link = install_link(page)
    assert link == f"{hub.url}/apps/acme/emblem-test/installations/new"
    assert (hub.registered["organization"], hub.registered["default_permissions"]) == (None, hub.permissions)
    assert f"{server.url}/webhook" in page.inner_text("main")
    page.get_by_text("GitHub's deliveries arrive").wait_for(timeout=120_000)  # The ping, asked for again.
    assert hosted.install()["status_code"] == 202
    until(lambda: hosted.issues)

    for step in (page.reload, page.go_back, lambda: (server.kill(), server.start(), page.goto(server.link))):
        step()
        see(page, "Already set up")
        assert install_link(page) == link
    assert link in server.log


def test_a_mistaken_address_gets_a_message_and_an_unreachable_one_is_found_out(hub, server, page):
    page.goto(server.link)
    for address in (server.link, "htps://emblem.example.org", "host:3000"):
        submit(page, address, "acme")
        field = page.locator("input[aria-invalid]")
        assert (field.get_attribute("id"), field.input_value()) == ("address", address)
        assert "address" in page.get_by_role("alert").inner_text()
    assert not hub.manifests

    submit(page, f"{server.url}/elsewhere")  # It is well formed, and nothing answers there.
    page.wait_for_url("**/elsewhere/setup/done*")
    page.goto(page.url.replace("/elsewhere", ""))
    assert "answered 404" in page.get_by_role("status").inner_text()
    settings = page.get_by_role("link", name="the App's settings").get_attribute("href")
    assert settings == f"{hub.url}/organizations/acme/settings/apps/emblem-test"


@pytest.mark.parametrize("typed", ["@acme", "https://github.com/acme", "acme "])
def test_back_from_a_mistyped_organisation_keeps_the_values(hub, server, page, typed):
    page.goto(server.link)
    submit(page, f"{server.url}/webhook", "acem")
    see(page, "Not found")
    page.go_back()
    assert page.get_by_label("Organisation").input_value() == "acem"
    assert page.get_by_label("Public address").input_value() == f"{server.url}/webhook"
    submit(page, organisation=typed)
    see(page, "The App is ready")
    assert hub.registered["organization"] == "acme"


def test_setup_carries_on_after_a_restart_while_the_operator_is_on_github(hub, server, page):
    hub.on_registered = lambda: (server.kill(), server.start())
    page.set_default_timeout(120_000)
    page.goto(server.link)
    submit(page)
    see(page, "The App is ready")


def test_a_lost_reply_says_that_an_app_exists_and_what_to_do(hub, server, page):
    hub.fail("POST .*/conversions", applied=True)
    page.goto(server.link)
    submit(page, organisation="acme")
    page.get_by_role("link", name="Try again").click()
    page.get_by_text("only once").wait_for()
    assert "An App now exists" in page.get_by_role("alert").inner_text()
    assert hub.registered["name"] in page.inner_text("main")
    apps = page.get_by_role("link", name="your Apps").get_attribute("href")
    assert apps == f"{hub.url}/organizations/acme/settings/apps"

    hub.fail("POST .*/conversions")  # This time the request itself is lost, so the code still works.
    page.get_by_role("link", name="Start again").click()
    submit(page)
    page.get_by_role("link", name="Try again").click()
    see(page, "The App is ready")
    assert hub.registered["organization"] == "acme"


def test_without_javascript_the_result_is_the_same(hub, server, browser):
    address = server.url.replace("127.0.0.1", "localhost")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(server.link)
        submit(page, address, "@acme")
        page.get_by_role("button", name="Continue to GitHub").click()
        see(page, "The App is ready")
    assert (hub.registered["organization"], hub.webhook_url) == ("acme", f"{address}/webhook")

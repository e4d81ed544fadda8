import pytest

from bot.errors import EmblemError
from bot.web.setup.fields import parse_organisation, parse_public_url

CLOUD, SERVER = "https://github.com", "https://github.corp.example"  # Only compared, never asked.


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" HTTPS://Emblem.example.org/ ", "https://emblem.example.org"),
        ("https://emblem.example.org/webhook/", "https://emblem.example.org"),
        ("http://example.org:8443/Tools/emblem", "http://example.org:8443/Tools/emblem"),
        ("https://setup.example.org", "https://setup.example.org"),
    ],
)
def test_an_address_is_tidied(typed, address):
    assert parse_public_url(typed, CLOUD) == address


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "Start the address with https://"),
        ("htps://emblem.example.org", "Start the address with https://"),
        ("host:3000", "Start the address with https://"),
        ("https://emblem.example.org/setup?token=abc", "the link to this page"),
        ("https://https://emblem.example.org", "host name"),
        ("https://ada:secret@emblem.example.org", "no login"),
        ("https://emblem.example.org:99999", "host name"),
        ("https://emblem example.org", "spaces"),
        ("https://github.com/acme", "GitHub's address"),
        ("http://localhost:3000", "cannot reach"),
        ("http://[::1]:3000", "cannot reach"),
        ("http://192.168.1.4:3000", "cannot reach"),
        ("http://buildbox:3000", "cannot reach"),
        ("https://emblem.internal", "cannot reach"),
    ],
)
def test_an_address_that_would_get_no_delivery_is_refused(typed, message):
    with pytest.raises(EmblemError, match=message):
        parse_public_url(typed, CLOUD)


def test_enterprise_server_reaches_its_own_network_but_not_our_loopback():
    assert parse_public_url("http://10.0.0.4:3000", SERVER) == "http://10.0.0.4:3000"
    with pytest.raises(EmblemError, match="cannot reach"):
        parse_public_url("http://127.0.0.1:3000", SERVER)


@pytest.mark.parametrize(
    "typed",
    [
        "acme-co ",
        "@acme-co",
        "acme-co/widgets",
        "github.com/acme-co",
        "https://github.com/acme-co/",
        "https://github.com/acme-co?tab=repositories",
        "https://github.com/orgs/acme-co/people",
        "https://github.corp.example:8443/organizations/acme-co/settings/profile",
        "git@github.com:acme-co/widgets.git",
    ],
)
def test_an_organisation_is_understood(typed):
    assert parse_organisation(typed) == "acme-co"


@pytest.mark.parametrize(
    "typed", ["Acme Inc", "@", "../acme", "https://github.com/", "github.com", "github.com/enterprises/acme"]
)
def test_what_names_no_organisation_is_refused(typed):
    with pytest.raises(EmblemError, match="acme for"):
        parse_organisation(typed)

import base64
import logging
import ssl
import sys
import traceback

import pytest
import trustme

import classifier
import kbindex
from kbindex import UserError
from kbindex.index.elastic import client as clients
from kbindex.index.elastic.address import Address
from kbindex.index.elastic.client import API_KEY, CA_FILE, PASSWORD, USER, Client
from tests.proxy import Proxy

TOKEN = base64.b64encode(b"me:hunter2").decode()


def client_of(url):
    return Client(Address.of_server(url))


def test_setbacks_are_retried_after_growing_delays(proxy, monkeypatch):
    delays = []
    monkeypatch.setattr(clients, "DELAYS", (1, 2, 4, 8, 16))
    monkeypatch.setattr(clients.time, "sleep", delays.append)
    for reply in ((429, {}), (500, {}), None, (502, "<html>"), (503, {})):
        proxy.fault("/", lambda _, reply=reply: reply, times=1)
    assert "version" in client_of(proxy.url).request("GET", "/").body
    assert delays == pytest.approx([1, 2, 4, 8, 16], rel=0.25)


@pytest.mark.parametrize(
    ("reply", "attempts", "message"),
    [
        ((503, {"error": {"root_cause": [{"reason": "no\nmaster"}]}}), 10, "status 503, no master; check"),
        (None, 3, "no answer"),
        ((400, {"error": "bad"}), 1, "status 400, bad"),
        ((401, {}), 1, API_KEY),
        ((403, {"error": {"reason": "read-only"}}), 1, r"not allowed \(read-only\)"),
        ((302, "<html>"), 1, "status 302"),
        ((200, "<html>"), 1, "not JSON"),
    ],
)
def test_lasting_failures_are_one_line(proxy, reply, attempts, message):
    proxy.fault("/", lambda _: reply)
    with pytest.raises(UserError, match=message):
        client_of(proxy.url).request("GET", "/")
    assert len(proxy.requests) == attempts


@pytest.mark.parametrize(
    ("environment", "login", "header"),
    [
        ({}, "", None),
        ({API_KEY: "a2V5\n"}, "", "ApiKey a2V5"),
        ({API_KEY: "me:hunter2"}, "", f"ApiKey {TOKEN}"),
        ({USER: "me", PASSWORD: "hunter2"}, "", f"Basic {TOKEN}"),
        ({API_KEY: "a2V5"}, "me:hunter2@", f"Basic {TOKEN}"),
    ],
)
def test_logging_in(proxy, monkeypatch, environment, login, header):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    client_of(proxy.url.replace("//", f"//{login}")).request("GET", "/")
    assert proxy.requests[0].headers["authorization"] == header


def test_a_key_cannot_add_headers(proxy, monkeypatch):
    monkeypatch.setenv(API_KEY, "hunter2\r\nx-other: 1")
    with pytest.raises(UserError, match=API_KEY) as error:
        client_of(proxy.url)
    assert "hunter2" not in str(error.value)


def test_secrets_reach_no_log_error_or_stored_state(server, proxy, lexicon, shared_home, caplog):
    caplog.set_level(logging.DEBUG)
    name, _ = server.fresh()
    url = f"{proxy.url.replace('//', '//me:hunter2@')}/{name}"
    index = kbindex.open_index(url, create=True, lexicon=lexicon)
    index.add([kbindex.Document("a", "A football match.", language="en")])
    fitted = classifier.fit(index, classifier.Taxonomy.of(["football"]), method=classifier.JointMC())
    classifier.Results(f"{url}-results").publish(classifier.predict_indexed(fitted), "jointmc")
    assert proxy.requests[-1].headers["authorization"] == f"Basic {TOKEN}"
    logged = caplog.text

    proxy.fault("/", lambda request: (500, {"error": f"hunter2 in {request.headers['authorization']}"}))
    with pytest.raises(UserError, match=r"\*\*\* in Basic \*\*\*") as error:
        index.remove(["a"])
    kept = [f"{path} {path.is_file() and path.read_bytes()}" for path in (shared_home / "servers").rglob("*")]
    sent = [f"{request.path} {request.body}" for request in proxy.requests]
    assert kept
    assert "_bulk" in logged
    for text in (logged, "".join(traceback.format_exception(error.value)), repr(vars(index)), *kept, *sent):
        assert "hunter2" not in text
        assert TOKEN not in text


@pytest.mark.parametrize("certified", ["127.0.0.1", "other.invalid"])
def test_certificates_are_verified(server, tmp_path, monkeypatch, certified):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(certified).configure_cert(tls)
    with Proxy(server.port, tls) as proxy:
        with pytest.raises(UserError, match=f"no trusted connection.*{CA_FILE}"):
            client_of(proxy.url).request("GET", "/")
        monkeypatch.setenv(CA_FILE, str(tmp_path / "ca.pem"))
        with pytest.raises(UserError, match=r"ca\.pem: no certificate"):
            client_of(proxy.url)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        if certified == "127.0.0.1":
            assert "version" in client_of(proxy.url).request("GET", "/").body
        else:
            with pytest.raises(UserError, match="no trusted connection"):
                client_of(proxy.url).request("GET", "/")


def test_a_missing_client_names_the_extra(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "elasticsearch", None)
    with pytest.raises(UserError, match=r"kbclassify\[elasticsearch\]"):
        client_of(server.url)

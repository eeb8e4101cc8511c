"""Every request goes to a server on this machine that the test starts."""

import gzip
import hashlib
import lzma
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from kbindex import UserError, downloads_for, fetch_sources, list_sources

NLTK = "/raw.githubusercontent.com/nltk/nltk_data/gh-pages"
OMW = f"{NLTK}/packages/corpora/omw-1.4.zip"
ENGLISH = "/en-word.net/static/english-wordnet-2024.xml.gz"
GERMAN = "/github.com/hdaSprachtechnologie/odenet/releases/download/v1.4/odenet-1.4.tar.xz"


class Publishers(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            return self.send_error(404)
        content = self.server.files[self.path]
        self.send_response(200)
        if self.server.states_length:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return self.wfile.write(content[:-9] if self.path == self.server.cut else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server(kb):
    def pack(folder, kind):
        return Path(
            shutil.make_archive(str(kb.root / folder.name), kind, folder.parent, folder.name)
        ).read_bytes()

    french = kb.tab("omw-1.4/wn-data-fra.tab", "02084071-n\tlemma\tchien", header="# Petit\tfra\t\tCC0")
    zips = {
        "wordnet": kb.wordnet("wordnet"),
        "omw-1.4": french.parent,
        "extended_omw": kb.tab("wikt/de.tab").parent,
    }
    zips = {name: pack(folder, "zip") for name, folder in zips.items()}
    index = "".join(
        f'<package id="{n}" checksum="{hashlib.md5(data).hexdigest()}"/>' for n, data in zips.items()
    )
    with HTTPServer(("127.0.0.1", 0), Publishers) as server:
        server.files = {f"{NLTK}/packages/corpora/{name}.zip": data for name, data in zips.items()} | {
            f"{NLTK}/index.xml": f"<nltk_data><packages>{index}</packages></nltk_data>".encode(),
            ENGLISH: gzip.compress(kb.pets().read_bytes()),
            GERMAN: lzma.compress(pack(kb.pets("odenet/de.xml", id="odenet", language="de").parent, "tar")),
        }
        server.asked, server.cut, server.states_length = [], None, True
        server.fetch = lambda *codes: fetch_sources(
            codes, mirror=f"http://127.0.0.1:{server.server_port}/", folder=kb.folder
        )
        kb.add(kb.tab("nl.tab", "02084071-n\tlemma\thond", header="# Klein\tnld"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_fetches_the_languages_asked_for(kb, server, caplog):
    report = server.fetch("deu", "sw")
    assert {each.source.name for each in report.sources} == {"wordnet-3.0", "small-net-deu", "odenet-1"}
    assert kb.lexicon.languages == ("de", "en", "nl")
    assert ENGLISH not in server.asked
    assert "no words in sw" in caplog.text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda server: setattr(server, "cut", OMW), r"omw-1\.4\.zip was cut short"),
        (lambda server: vars(server).update(cut=OMW, states_length=False), "published checksum"),
        (lambda server: vars(server).update(cut=GERMAN, states_length=False), "cut short"),
        (lambda server: server.files.update({OMW: server.files[OMW][::-1]}), "published checksum"),
        (lambda server: server.files.pop(ENGLISH), "Not Found"),
        (lambda server: server.files.update({f"{NLTK}/index.xml": b"Please log in"}), "not XML"),
        (lambda server: server.files.update({f"{NLTK}/index.xml": b"<html/>"}), "no checksum"),
    ],
)
def test_a_bad_download_imports_nothing(kb, server, fault, message):
    before = list_sources(kb.folder)
    fault(server)
    with pytest.raises(UserError, match=message):
        server.fetch("en", "de")
    assert list_sources(kb.folder) == before
    assert not list(kb.folder.glob("download*"))


def test_offline_it_says_how_to_import_by_hand(kb):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(
            UserError, match=r"download https://\S+wordnet\.zip .* kb import FILES --language en,fr"
        ):
            fetch_sources(["fr"], mirror=f"http://127.0.0.1:{closed.getsockname()[1]}", folder=kb.folder)


def test_english_needs_no_multilingual_package():
    assert [each.name for each in downloads_for(["eng"])] == ["wordnet.zip", "english-wordnet-2024.xml.gz"]

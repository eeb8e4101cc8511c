"""Downloading the open wordnets. This is the only part of the knowledge base that uses the network."""

import hashlib
import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from ssl import SSLError
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

from lxml import etree

from kbindex.errors import UserError
from kbindex.kb.importing import ImportReport, import_sources
from kbindex.kb.layout import kb_folder
from kbindex.progress import track
from kbindex.text.language import language_code

NLTK = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages"

TIMEOUT = 30
"""Seconds of silence after which a server is given up."""

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Download:
    """A publisher's file."""

    title: str
    licence: str
    url: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


WORDNET = Download("Princeton WordNet 3.0", "WordNet 3.0 licence", f"{NLTK}/packages/corpora/wordnet.zip")
MULTILINGUAL = (
    Download(
        "Open Multilingual Wordnet 1.4",
        "an open licence for each wordnet, listed after the import",
        f"{NLTK}/packages/corpora/omw-1.4.zip",
    ),
    Download(
        "Extended Open Multilingual Wordnet",
        "CC BY-SA 3.0 (Wiktionary) and the Unicode licence (CLDR)",
        f"{NLTK}/packages/corpora/extended_omw.zip",
    ),
)
BY_LANGUAGE = {
    "en": Download(
        "Open English WordNet 2024", "CC BY 4.0", "https://en-word.net/static/english-wordnet-2024.xml.gz"
    ),
    "de": Download(
        "OdeNet 1.4",
        "CC BY-SA 4.0",
        "https://github.com/hdaSprachtechnologie/odenet/releases/download/v1.4/odenet-1.4.tar.xz",
    ),
}


def downloads_for(languages: Iterable[str]) -> list[Download]:
    """What `fetch_sources` downloads. WordNet is always among it: the others borrow its relations."""
    codes = set(map(language_code, languages))
    if not codes:
        raise UserError("name at least one language to fetch, such as de")
    own = [download for code, download in BY_LANGUAGE.items() if code in codes]
    return [WORDNET, *(MULTILINGUAL if codes - {"en"} else ()), *own]


def fetch_sources(
    languages: Iterable[str], *, mirror: str | None = None, folder: Path | None = None
) -> ImportReport:
    """Download the open wordnets of `languages` from their publishers and import them, all or none.

    A `mirror` is a server that has each ``https://HOST/PATH`` at ``MIRROR/HOST/PATH``.
    """
    codes = list(dict.fromkeys(map(language_code, languages)))
    downloads, folder = downloads_for(codes), kb_folder(folder)
    kept = list(dict.fromkeys(["en", *codes]))
    if mirror is not None and not mirror.startswith(("http://", "https://")):
        raise UserError(f"the mirror {mirror!r} is not an address; begin it with http:// or https://")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="download-", dir=folder) as scratch:
        try:
            checksums = _checksums(mirror)
            for download in downloads:
                _download(download, mirror, checksums.get(download.name), Path(scratch, download.name))
        except _Failed as error:
            addresses = " ".join(download.url for download in downloads)
            raise UserError(
                f"{error}; nothing was imported. Try again, or download {addresses} yourself "
                f"and run `kbclassify kb import FILES --language {','.join(kept)}`"
            ) from error
        paths = [Path(scratch, download.name) for download in downloads]
        report = import_sources(paths, kept, folder=folder)
    for code in codes:
        if not any(code in imported.counts.languages for imported in report.sources):
            logging.getLogger(__name__).warning("the open wordnets have no words in %s", code)
    return report


class _Failed(Exception):
    """A file did not arrive whole."""


@contextmanager
def _opened(url: str, mirror: str | None) -> Iterator[HTTPResponse]:
    if mirror is not None:
        url = f"{mirror.rstrip('/')}/{urlsplit(url).netloc}{urlsplit(url).path}"
    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            yield response
    except (URLError, ConnectionError, TimeoutError, SSLError, HTTPException, ValueError) as error:
        raise _Failed(f"cannot download {url} ({getattr(error, 'reason', error)})") from error


def _checksums(mirror: str | None) -> dict[str, str]:
    """NLTK's files change, so their MD5 sums come from its index. The other publishers give none."""
    with _opened(f"{NLTK}/index.xml", mirror) as response:
        index = response.read(10 * MEGABYTE)
    try:
        root = etree.fromstring(
            index, etree.XMLParser(load_dtd=False, no_network=True, resolve_entities=False)
        )
    except etree.XMLSyntaxError as error:
        raise _Failed("NLTK's index is not XML, so a proxy or login page may be in the way") from error
    return {f"{package.get('id')}.zip": package.get("checksum", "") for package in root.iter("package")}


def _download(download: Download, mirror: str | None, checksum: str | None, path: Path) -> None:
    if download.url.startswith(NLTK) and not checksum:
        raise _Failed(f"NLTK's index has no checksum for {download.name}")
    digest = hashlib.md5(usedforsecurity=False)
    with _opened(download.url, mirror) as response, path.open("wb") as file:
        size = response.length
        chunks = iter(lambda: response.read(MEGABYTE), b"")
        for chunk in track(chunks, f"Downloading {download.name}", "MB", size and -(-size // MEGABYTE)):
            digest.update(chunk)
            file.write(chunk)
    if size is not None and path.stat().st_size != size:
        raise _Failed(f"{download.name} was cut short at {path.stat().st_size:,} of {size:,} bytes")
    if checksum and digest.hexdigest() != checksum.lower():
        raise _Failed(f"{download.name} does not match its published checksum")

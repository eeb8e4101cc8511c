"""Addresses on a server, with their secrets kept apart from whatever may be shown."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from kbindex.errors import UserError

EXAMPLE = "http://localhost:9200/documents"

# A `Path` keeps only one slash of the two. Mistyped addresses count too, or they would become folders,
# with the password in their names.
_LOOKS_REMOTE = re.compile(r"\s*(?:[a-z]{2,}:[/\\]|[^/\\]+:\d+/|[^/\\]+:[^/\\].*@|https?//)", re.IGNORECASE)
_URL = re.compile(
    r"(?P<scheme>https?)://?(?:(?P<login>.*)@)?(?P<host>[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?"
    r"(?P<path>/[^?#]*)?",
    re.IGNORECASE,
)
_NAME = re.compile(r"[^\W_][\w.+-]{0,199}")


def is_address(location: str | Path) -> bool:
    """Whether this is meant as a place on a server, and not as a local path."""
    return bool(_LOOKS_REMOTE.match(str(location))) and not os.path.exists(location)  # noqa: PTH110


@dataclass(frozen=True)
class Address:
    """A server, and the name of something on it. It prints without user and password.

    >>> print(Address.of_index("https://me:secret@example.org/search/news"))
    https://example.org:443/search/news
    """

    server: str
    """Scheme, host, port, and any path that a proxy puts in front."""
    name: str = ""
    login: str | None = field(default=None, repr=False)
    """``user:password``."""

    @classmethod
    def of_server(cls, url: str | Path) -> Self:
        found = _URL.fullmatch(str(url).strip())
        if not found or int(found["port"] or 0) > 65535:  # not quoted: any part of it may be a secret
            raise UserError(f"the server's address is not well formed; write it like {EXAMPLE}")
        scheme = found["scheme"].lower()
        port = found["port"] or {"http": 80, "https": 443}[scheme]
        server = f"{scheme}://{found['host']}:{port}{(found['path'] or '').rstrip('/')}"
        return cls(server, login=found["login"] and unquote(found["login"]))

    @classmethod
    def of_index(cls, url: str | Path) -> Self:
        whole = cls.of_server(url)
        server, _, name = whole.server.rpartition("/")
        if server.endswith(":/"):
            raise UserError(f"{whole}: names no index; add its name, as in {EXAMPLE}")
        return replace(whole, server=server, name=unquote(name))

    def __str__(self) -> str:
        return f"{self.server}/{self.name}".rstrip("/")

    @property
    def path(self) -> str:
        return "/" + quote(self.name, safe="*,")

    def beside(self, name: str) -> Self:
        """Another index on the same server."""
        return replace(self, name=name)


def check_name(name: str) -> None:
    """Refuse a pattern or a list, which would reach other people's indexes, and what servers refuse."""
    if not _NAME.fullmatch(name) or name != name.lower():
        raise UserError(f"{name!r} cannot name an index; use lower-case letters, digits and hyphens")

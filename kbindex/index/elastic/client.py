"""Requests that are authenticated, repeated while the trouble may pass, and never answered in part."""

import base64
import logging
import os
import random
import re
import ssl
import time
import weakref
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import orjson

from kbindex.errors import UserError
from kbindex.index.elastic.address import Address
from kbindex.parallel import THREADS

logger = logging.getLogger(__name__)
T = TypeVar("T")

API_KEY, USER, PASSWORD, CA_FILE = (
    f"KBCLASSIFY_ES_{name}" for name in ("API_KEY", "USER", "PASSWORD", "CA_FILE")
)
DELAYS = (0.25, 0.5, 1, 2, 4, 8, 16, 30, 30)
"""Seconds before each further attempt: long enough in all for a node to restart."""
FIRST_CONTACT_RETRIES = 2
"""A server that has never answered is more likely mistyped than restarting."""
TIMEOUT = 300

JSON, NDJSON = "application/json", "application/x-ndjson"


class Setback(Exception):
    """A failure that may pass."""


class Reply(NamedTuple):
    status: int
    body: Any


class Client:
    """Talks to one server. Safe to share between threads."""

    def __init__(self, address: Address) -> None:
        try:
            from elasticsearch import Elasticsearch
            from elasticsearch.serializer import JsonSerializer
        except ImportError:
            raise UserError("a server needs its client; pip install 'kbclassify[elasticsearch]'") from None

        class Serializer(JsonSerializer):
            def json_loads(self, data: bytes) -> Any:
                return orjson.loads(data)

        self.address = address
        self._headers, self._secrets = _credentials(address)
        self._has_answered = False
        # The package's own calls refuse OpenSearch and older versions of Elasticsearch. Its transport is
        # plain REST. The serialiser passes bytes through, which is all that a form needs.
        self._transport = Elasticsearch(
            address.server,
            serializers=dict.fromkeys((JSON, "multipart/form-data"), Serializer()),
            connections_per_node=2 * THREADS,
            **_trust(address),
        ).transport
        weakref.finalize(self, self._transport.close)
        logging.getLogger("elastic_transport.node_pool").setLevel(logging.ERROR)  # `persist` says it better

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        expect: Collection[int] = (),
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Any failure is an error, unless its status is in `expect`."""
        return self.persist(lambda: self.send(method, path, body, expect=expect, headers=headers))

    def search(self, path: str, body: Mapping[str, Any]) -> Any:
        """The complete answer of every shard of the index at `path`."""
        return self.persist(lambda: self.complete(self.send("POST", f"{path}/_search", body).body))

    def refresh(self, path: str) -> None:
        """Make what has been written searchable."""

        def attempt() -> None:
            if self.send("POST", f"{path}/_refresh").body["_shards"]["failed"]:
                raise Setback("a shard could not be refreshed")

        self.persist(attempt)

    def persist(self, attempt: Callable[[], T]) -> T:
        """Call `attempt` until it meets no `Setback`, waiting longer each time."""
        retries = 0
        while True:
            try:
                return attempt()
            except Setback as setback:
                if retries >= (len(DELAYS) if self._has_answered else FIRST_CONTACT_RETRIES):
                    raise self.error(f"{setback}; check the server, then run the command again") from None
                if DELAYS[retries] >= 4:
                    logger.warning("%s; trying again", self.error(str(setback)))
                time.sleep(DELAYS[retries] * random.uniform(0.75, 1.25))
                retries += 1

    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        expect: Collection[int] = (),
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """One attempt, for use within `persist`."""
        from elastic_transport import TlsError, TransportError

        sent = {"accept": JSON, "content-type": JSON, **self._headers, **(headers or {})}
        try:
            meta, answer = self._transport.perform_request(
                method, path, body=body, headers=sent, max_retries=0, request_timeout=TIMEOUT
            )
        except TransportError as error:
            if isinstance(error, TlsError) and not self._has_answered:
                remedy = f"set {CA_FILE} to its authority's certificate, or use http:// if it has no TLS"
                raise self.error(f"no trusted connection ({error.message}); {remedy}") from None
            raise Setback(f"no answer ({type(error).__name__})") from None
        self._has_answered = True
        if meta.status not in expect:
            self.check(meta.status, answer)
            if not isinstance(answer, dict):
                raise self.error("the answer is not JSON; check the host and the port")
        return Reply(meta.status, answer)

    def check(self, status: int, answer: object) -> None:
        """Raise what the status of a request, or of one item in it, calls for."""
        if status == 429 or status >= 500:
            raise Setback(f"status {status}, {reason(answer)}")
        if status == 401:
            raise self.error(f"not logged in; set {API_KEY}, or {USER} and {PASSWORD}, to valid credentials")
        if status == 403:
            raise self.error(f"not allowed ({reason(answer)}); ask the server's administrator")
        if status >= 300:
            raise self.error(f"status {status}, {reason(answer)}; check the address and the server's log")

    def complete(self, answer: Any) -> Any:
        """A search's answer, unless some of it is missing: servers call that a success."""
        if "error" in answer:
            self.check(answer.get("status", 500), answer)
        shards = answer["_shards"]
        if answer["timed_out"]:
            raise Setback("a search timed out")
        if shards["failed"] or shards["successful"] < shards["total"]:
            causes = "".join(f", {reason(failure)}" for failure in shards.get("failures", ())[:1])
            raise Setback(f"only {shards['successful']} of {shards['total']} shards answered{causes}")
        return answer

    def error(self, problem: str) -> UserError:
        """Servers and proxies may quote what we sent them, so secrets are struck out."""
        for secret in self._secrets:
            problem = problem.replace(secret, "***")
        return UserError(f"{self.address}: {' '.join(problem.split())}")


def reason(answer: object) -> str:
    """The cause that a server gives for a failure."""
    if not isinstance(answer, dict):
        return "no reason given"
    for key in ("root_cause", "caused_by", "message", "error", "reason"):
        inner = answer.get(key)
        if inner:
            inner = inner[0] if isinstance(inner, list) else inner
            return inner if isinstance(inner, str) else reason(inner)
    return str(answer.get("type", "no reason given"))


def _credentials(address: Address) -> tuple[dict[str, str], list[str]]:
    """The header that logs in, and the strings never to show. The address goes before the environment."""
    key, user = os.environ.get(API_KEY, "").strip(), os.environ.get(USER)
    if key and not address.login:
        if not re.fullmatch(r"[!-~]+", key):
            raise UserError(f"{API_KEY} holds spaces or odd characters; set it to the encoded key alone")
        scheme, token, password = "ApiKey", _base64(key) if ":" in key else key, key
    elif address.login or user:
        user, _, password = (address.login or f"{user}:{os.environ.get(PASSWORD, '')}").partition(":")
        scheme, token = "Basic", _base64(f"{user}:{password}")
    else:
        return {}, []
    url = urlsplit(address.server)
    if url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        logger.warning("%s: credentials travel unencrypted; use https://", address)
    return {"authorization": f"{scheme} {token}"}, list(filter(None, (token, password)))


def _base64(text: str) -> str:
    return base64.b64encode(os.fsencode(text)).decode()


def _trust(address: Address) -> dict[str, Any]:
    """Certificates are always verified: against the CA file if there is one, else the public authorities."""
    file = os.environ.get(CA_FILE)
    if not file or not address.server.startswith("https"):
        return {}
    try:
        ssl.create_default_context(cafile=file)
    except OSError:
        raise UserError(f"{file}: no certificate to read here; set {CA_FILE} to a PEM file") from None
    return {"ca_certs": file}

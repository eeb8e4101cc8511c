"""A real OpenSearch on a free loopback port, from the install that ``.ci/opensearch`` makes."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
PREFIX = Path(
    os.environ.get("KBCLASSIFY_OPENSEARCH")
    or (Path("/opt") if IS_ROOT else Path.home() / ".cache") / "kbclassify-opensearch"
)
HOME = PREFIX / "libexec" / "opensearch"
MISSING = None if (HOME / "plugins").is_dir() else f"no OpenSearch in {PREFIX}; .ci/opensearch installs it"

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class OpenSearch:
    """One node, whose data outlives `kill` and is deleted when the ``with`` block ends."""

    def __init__(self, heap="512m", java_options=()):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._java_options = [f"-Xms{heap}", f"-Xmx{heap}", *java_options]

    def __enter__(self):
        # Not under pytest's folder or the checkout, which "nobody" may be unable to enter.
        self.folder = Path(tempfile.mkdtemp(prefix="kbclassify-opensearch-", dir="/tmp"))
        try:
            self._configure()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if hasattr(self, "_process"):
            self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(PREFIX / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(self.folder / "config"),
            "OPENSEARCH_TMPDIR": str(self.folder / "tmp"),
        }
        log = self.folder / "console.log"
        with log.open("wb") as stream:
            self._process = subprocess.Popen(
                [HOME / "bin" / "opensearch"],
                env=environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                **({"user": 65534, "group": 65534, "extra_groups": []} if IS_ROOT else {}),
            )
        deadline = time.monotonic() + 240
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.call("GET", "/_cluster/health?wait_for_status=yellow&timeout=5s")
                return
            except OSError:
                time.sleep(0.25)
        raise RuntimeError(f"OpenSearch did not start:\n{log.read_text()[-3000:]}")

    def kill(self):
        self._process.kill()  # the start script has become the server by then
        self._process.wait()

    def call(self, method, path, body=None):
        """Plain HTTP, so that what the product stored is checked without the product's client."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"content-type": "application/json"}
        with _direct.open(urllib.request.Request(self.url + path, data, headers, method=method)) as answer:
            return json.load(answer)

    def count(self, name):
        """The number of documents under a name, or None if there is no such index."""
        try:
            self.call("POST", f"/{name}/_refresh")
            return self.call("GET", f"/{name}/_count")["count"]
        except urllib.error.HTTPError as error:
            if error.code != 404:
                raise
            return None

    def fresh(self):
        """The name and the address of an index that does not exist yet."""
        name = f"t{uuid.uuid4().hex[:12]}"
        return name, f"{self.url}/{name}"

    def _configure(self):
        config = self.folder / "config"
        shutil.copytree(HOME / "config", config)
        (self.folder / "tmp").mkdir()
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": 0,
            "path.data": str(self.folder / "data"),
            "path.logs": str(self.folder / "logs"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (config / "opensearch.yml").write_text(json.dumps(settings))
        # The stock options write logs and dumps into the install, which is read-only.
        stock = (config / "jvm.options").read_text().splitlines()
        kept = [line for line in stock if not any(word in line for word in ("logs/", "HeapDump", "-Xm"))]
        (config / "jvm.options").write_text("\n".join([*kept, *self._java_options, ""]))
        if IS_ROOT:
            for path in (self.folder, *self.folder.rglob("*")):
                os.chown(path, 65534, 65534)

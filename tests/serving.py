"""A real ``kbclassify serve`` on a free port of this machine, and a browser to drive its page."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

CHROMIUM = os.environ.get("KBCLASSIFY_CHROMIUM") or shutil.which("chromium")
_QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
_QUIET += "--disable-component-update --disable-sync"


@contextmanager
def serving(*arguments, **environment):
    """Gives a client of the server, with its `process` and its address as `url`."""
    command = [Path(sys.executable).with_name("kbclassify"), "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            said = ""
            while not (address := re.search(r"Serving on (\S+)", said)):
                line = process.stderr.readline()
                assert line, f"the server did not start: {said}"
                said += line
            with httpx.Client(base_url=address[1], timeout=120, trust_env=False) as client:
                client.process, client.url = process, address[1]
                yield client
        finally:
            process.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET.split())

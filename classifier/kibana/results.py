"""Publishing runs.

Each run is an index of its own. Only when all its rows are there does it join two aliases, in one step:
``NAME`` for every run, and ``NAME-latest`` for this one.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from classifier.kibana.rows import RESULTS, rows_of
from classifier.labels import Labels
from classifier.predictions import Prediction
from kbindex.errors import UserError
from kbindex.index.elastic import bulk
from kbindex.index.elastic.address import Address, check_name
from kbindex.index.elastic.client import Client, Setback
from kbindex.index.elastic.ownership import mappings

DEFAULT_NAME = "kbclassify-results"
ROWS_AT_ONCE = 5000
ABANDONED_AFTER = timedelta(days=7)
"""An unfinished run of this age was killed, and is deleted. A younger one may still be at work."""

_TIME = "%Y%m%d-%H%M%S"


def latest(name: str) -> str:
    return f"{name}-latest"


class Run:
    """A run that is being published. Get one from `Results.run`."""

    def __init__(self, client: Client, method: str, gold: Labels) -> None:
        started = datetime.now(UTC)
        self.id = f"{started:{_TIME}}-{secrets.token_hex(3)}"
        self.index = client.address.beside(f"{client.address.name}-run-{self.id}")
        self.rows = 0
        self._client, self._gold = client, gold
        self._shared = {"run": self.id, "started": started.isoformat(), "method": method}
        self._waiting: list[bulk.Item] = []

    def add(self, prediction: Prediction) -> None:
        for row in rows_of(prediction, self._gold):
            self._waiting.append(
                bulk.item(prediction.id, {"index": {"_id": str(self.rows)}}, self._shared | row)
            )
            self.rows += 1
        if len(self._waiting) >= ROWS_AT_ONCE:
            self.flush()

    def through(self, predictions: Iterable[Prediction]) -> Iterator[Prediction]:
        """Add each prediction as it passes on its way to some other output."""
        for prediction in predictions:
            self.add(prediction)
            yield prediction

    def flush(self) -> None:
        """Send the rows that are waiting."""
        bulk.write(self._client, self.index.path, self._waiting).check(self._client, "nothing was published")
        self._waiting.clear()


class Results:
    """The runs under one name on a server, such as ``http://localhost:9200/kbclassify-results``.

    Opening it checks the server and the name, so do that before the work.
    """

    def __init__(self, url: str | Path | Address) -> None:
        self.address = url if isinstance(url, Address) else Address.of_index(url)
        check_name(self.address.name)
        self._client = Client(self.address)
        self._check_names()

    def publish(self, predictions: Iterable[Prediction], method: str, gold: Labels | None = None) -> Run:
        """Publish a stream of predictions as one run. `gold`, by class id, fills the column ``match``."""
        with self.run(method, gold) as run:
            for prediction in predictions:
                run.add(prediction)
        return run

    @contextmanager
    def run(self, method: str, gold: Labels | None = None) -> Iterator[Run]:
        """A run that becomes visible if the block completes, and leaves nothing behind otherwise."""
        self._delete_abandoned()
        run = Run(self._client, method, gold or Labels())
        RESULTS.create(self._client, run.index, shards=1)
        try:
            yield run
            run.flush()
            self._check_complete(run)
        except BaseException:
            with suppress(Setback, UserError):  # if the server is gone, a later run clears up
                self._client.send("DELETE", run.index.path)
            raise
        self._show(run)

    def _check_complete(self, run: Run) -> None:
        self._client.refresh(run.index.path)
        stored = self._client.search(run.index.path, {"size": 0, "track_total_hits": True})["hits"]["total"]
        if stored["value"] != run.rows:
            raise self._client.error(f"holds {stored['value']:,} of {run.rows:,} rows; run the command again")

    def _show(self, run: Run) -> None:
        self._check_names()
        name = self.address.name
        actions = [
            {"remove": {"index": self._runs.name, "alias": latest(name), "must_exist": False}},
            {"add": {"index": run.index.name, "aliases": [name, latest(name)]}},
        ]
        self._client.request("POST", "/_aliases", {"actions": actions})

    @property
    def _runs(self) -> Address:
        return self.address.beside(f"{self.address.name}-run-*")

    def _check_names(self) -> None:
        for name in (self.address.name, latest(self.address.name)):
            for index, mapping in mappings(self._client, self.address.beside(name)).items():
                if not (RESULTS.identity(self.address, mapping) and self._started(index)):
                    raise self._client.error(
                        f"{name!r} is in use for something else; publish to another name"
                    )

    def _delete_abandoned(self) -> None:
        shown = mappings(self._client, self.address)
        for index, mapping in mappings(self._client, self._runs).items():
            started = self._started(index)
            is_old = started and datetime.now(UTC) - started > ABANDONED_AFTER
            if is_old and index not in shown and RESULTS.identity(self.address, mapping):
                self._client.request("DELETE", self.address.beside(index).path, expect=[404])

    def _started(self, index: str) -> datetime | None:
        """None if this is not the name of one of our runs."""
        prefix, _, run = index.rpartition("-run-")
        with suppress(ValueError):
            if prefix == self.address.name:
                return datetime.strptime(run.rpartition("-")[0], _TIME).replace(tzinfo=UTC)
        return None

"""The data views and the dashboard as saved objects, to install or to import by hand."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from classifier.kibana.panels import PANELS, TABLE
from classifier.kibana.results import DEFAULT_NAME, latest
from kbindex.index.elastic.address import Address, check_name
from kbindex.index.elastic.client import Client, reason

_VERSIONS = {"index-pattern": "7.6.0", "visualization": "7.10.0", "search": "7.9.3", "dashboard": "7.9.3"}
"""The last formats that both products share. Each migrates them on import."""
_VIEW_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index"
_WIDTH, _HEIGHT = 48, 18

Saved = dict[str, Any]


def dashboard_file(results: str = DEFAULT_NAME) -> str:
    """The text of an ``.ndjson`` file for the results published under this name.

    It has a dashboard of the latest run, that run's data view, and a data view of all runs.
    """
    check_name(results)
    all_runs, view = (_saved("index-pattern", name, {"title": name}) for name in (results, latest(results)))
    uses_view = {_VIEW_REFERENCE: view}
    charts = [
        _saved(
            "visualization",
            f"{results}_{panel.key}",
            {"title": panel.title, "visState": json.dumps(panel.state()), "uiStateJSON": "{}"}
            | _search(panel.only, indexRefName=_VIEW_REFERENCE),
            uses_view,
        )
        for panel in PANELS
    ]
    columns = {"title": "Documents and labels", "columns": TABLE, "sort": [["score", "desc"]]}
    table = _saved(
        "search", f"{results}_table", columns | _search({}, indexRefName=_VIEW_REFERENCE), uses_view
    )
    objects = [all_runs, view, *charts, table, _dashboard(results, charts, table)]
    return "".join(json.dumps(each) + "\n" for each in objects)


def install_dashboard(kibana: str, results: str = DEFAULT_NAME) -> str:
    """Import `dashboard_file` into Kibana or OpenSearch Dashboards, and give the dashboard's address.

    `kibana` is such as ``http://localhost:5601``, with ``/s/NAME`` for a space. An earlier copy is replaced.
    """
    client, boundary = Client(Address.of_server(kibana)), secrets.token_hex(16)
    form = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="kbclassify.ndjson"\r\n'
        f"Content-Type: application/x-ndjson\r\n\r\n{dashboard_file(results)}\r\n--{boundary}--\r\n"
    )
    headers = {
        "content-type": f"multipart/form-data; boundary={boundary}",
        "kbn-xsrf": "true",
        "osd-xsrf": "true",
    }
    path = "/api/saved_objects/_import?overwrite=true"
    status, answer = client.request("POST", path, form.encode(), expect=[400, 404, 405, 406], headers=headers)
    if status != 200:
        remedy = "give the address of Kibana, usually port 5601, not that of Elasticsearch"
        raise client.error(f"refused the import (status {status}); {remedy}")
    if not answer.get("success"):
        causes = ", ".join(f"{each.get('id')}: {reason(each)}" for each in answer.get("errors", ()))
        raise client.error(f"could not import {causes or 'the dashboard'}; try 'kbclassify kibana export'")
    return f"{client.address}/app/dashboards#/view/kbclassify_{results}"


def _dashboard(results: str, charts: list[Saved], table: Saved) -> Saved:
    """The charts in two columns, and the table below them."""
    half = _WIDTH // 2
    boxes = [(number % 2 * half, number // 2 * _HEIGHT, half) for number in range(len(charts))]
    boxes.append((0, boxes[-1][1] + _HEIGHT, _WIDTH))
    panels = [
        {
            "version": _VERSIONS["dashboard"],
            "panelIndex": str(number),
            "panelRefName": f"panel_{number}",
            "gridData": {"x": x, "y": y, "w": width, "h": _HEIGHT, "i": str(number)},
            "embeddableConfig": {},
        }
        for number, (x, y, width) in enumerate(boxes)
    ]
    attributes = {
        "title": f"kbclassify: {results}",
        "description": "The latest run.",
        "panelsJSON": json.dumps(panels),
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        "timeRestore": False,
    }
    shown = {f"panel_{number}": each for number, each in enumerate((*charts, table))}
    return _saved("dashboard", results, attributes | _search({}), shown)


def _search(only: Mapping[str, bool], **source: str) -> Saved:
    query = " and ".join(f"{field}: {json.dumps(value)}" for field, value in only.items())
    search = {"query": {"language": "kuery", "query": query}, "filter": [], **source}
    return {"kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps(search)}}


def _saved(type_: str, key: str, attributes: Saved, uses: Mapping[str, Saved] | None = None) -> Saved:
    """Our ids have a prefix of their own, so an import replaces nothing but an earlier one."""
    references = [
        {"name": name, "type": used["type"], "id": used["id"]} for name, used in (uses or {}).items()
    ]
    return {
        "type": type_,
        "id": f"kbclassify_{key}",
        "attributes": attributes,
        "references": references,
        "migrationVersion": {type_: _VERSIONS[type_]},
    }

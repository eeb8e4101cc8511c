"""What the dashboard shows, in the aggregation-based charts that Kibana and OpenSearch Dashboards share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Panel:
    """A chart of the number of rows, split by each of `buckets` in turn."""

    key: str
    title: str
    type: str
    buckets: tuple[Mapping[str, Any], ...]
    only: Mapping[str, bool]
    """The values that a row must have to count."""
    unit: str = "Documents"

    def state(self) -> dict[str, Any]:
        """Kibana's ``visState``."""
        count = {"type": "count", "schema": "metric", "params": {"customLabel": self.unit}}
        aggs = [{"id": str(id_), "enabled": True, **agg} for id_, agg in enumerate((count, *self.buckets), 1)]
        params = (
            {"perPage": 10, "showTotal": True, "totalFunc": "sum"} if self.type == "table" else self._bars()
        )
        return {"title": self.title, "type": self.type, "aggs": aggs, "params": params}

    def _bars(self) -> dict[str, Any]:
        categories, values = ("left", "bottom") if self.type == "horizontal_bar" else ("bottom", "left")
        axis = {"show": True, "style": {}, "labels": {"show": True, "truncate": 100}, "title": {}}
        scale = {"type": "linear", "mode": "normal"}
        series = {"show": True, "type": "histogram", "mode": "stacked", "valueAxis": "ValueAxis-1"}
        return {
            "type": "histogram",
            "addLegend": len(self.buckets) > 1,
            "addTooltip": True,
            "legendPosition": "right",
            "grid": {"categoryLines": False},
            "labels": {"show": False},
            "thresholdLine": {"show": False, "value": 0, "width": 1, "style": "full", "color": "#000000"},
            "times": [],
            "categoryAxes": [
                {**axis, "id": "CategoryAxis-1", "type": "category", "position": categories, "scale": scale}
            ],
            "valueAxes": [
                {
                    **axis,
                    "id": "ValueAxis-1",
                    "name": "Count",
                    "type": "value",
                    "position": values,
                    "scale": scale,
                }
            ],
            "seriesParams": [{**series, "data": {"id": "1", "label": self.unit}}],
        }


def _top(field: str, size: int, schema: str = "segment") -> dict[str, Any]:
    params = {"field": field, "size": size, "orderBy": "1", "order": "desc", "customLabel": field}
    return {"type": "terms", "schema": schema, "params": params}


_SCORES = {
    "type": "histogram",
    "schema": "segment",
    "params": {"field": "score", "interval": 0.05, "min_doc_count": False, "extended_bounds": {}},
}
_LABELLED, _PREDICTED = {"labelled": True}, {"labelled": True, "given": False}

PANELS = (
    Panel("classes", "Documents per class", "horizontal_bar", (_top("class", 30),), _LABELLED),
    Panel(
        "languages",
        "Class by language",
        "horizontal_bar",
        (_top("class", 30), _top("language", 30, "group")),
        _LABELLED,
    ),
    Panel("scores", "Score distribution", "histogram", (_SCORES,), _PREDICTED, "Labels"),
    Panel("evidence", "Top evidence", "horizontal_bar", (_top("evidence", 30),), _PREDICTED, "Labels"),
    Panel(
        "unlabelled",
        "Unlabelled documents",
        "table",
        (_top("reason", 20, "bucket"), _top("language", 200, "bucket")),
        {"labelled": False},
    ),
    Panel("gold", "Agreement with gold labels", "table", (_top("match", 2, "bucket"),), _PREDICTED, "Labels"),
)

TABLE = ("document", "title", "language", "class", "rank", "score", "evidence", "match", "reason", "run")
"""The columns of the searchable table."""

"""Data for the copy of Chart.js that unfold ships. `admin/memories/chart.html` draws it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

TEAL, BLUE, AMBER, VIOLET, RED, GREY = "#14a394", "#4a7fe0", "#e5a23a", "#9a6fe0", "#e0584d", "#a3abb8"
_INK = "#8b93a1"


@dataclass(frozen=True)
class Series:
    label: str
    values: Sequence[float]
    colour: str
    dashed: bool = False


@dataclass(frozen=True)
class Chart:
    # "bar" or "line".
    kind: str
    labels: Sequence[str | int]
    series: Sequence[Series]
    # Bars that lie down, one series after another.
    stacked: bool = False
    x_title: str = ""
    y_title: str = ""

    @property
    def is_empty(self) -> bool:
        return not any(any(series.values) for series in self.series)

    def data(self) -> str:
        datasets = [
            {
                "label": series.label,
                "data": series.values,
                "borderColor": series.colour,
                "backgroundColor": series.colour,
                "borderDash": [4, 4] if series.dashed else [],
            }
            for series in self.series
        ]
        return json.dumps({"labels": self.labels, "datasets": datasets})

    def options(self) -> str:
        legend = {"color": _INK, "usePointStyle": True, "pointStyle": "circle", "boxHeight": 6}
        return json.dumps(
            {
                "animation": False,
                "maintainAspectRatio": False,
                "indexAxis": "y" if self.stacked else "x",
                "interaction": {"mode": "index", "axis": "y" if self.stacked else "x", "intersect": False},
                "datasets": {"bar": {"borderRadius": 3, "maxBarThickness": 36}, "line": {"borderWidth": 2}},
                "elements": {"point": {"radius": 0}},
                "plugins": {"legend": {"display": len(self.series) > 1, "align": "end", "labels": legend}},
                "scales": {
                    "x": self._axis(self.x_title, self.stacked),
                    "y": self._axis(self.y_title, not self.stacked),
                },
            }
        )

    def _axis(self, title: str, has_values: bool) -> dict[str, Any]:
        return {
            "stacked": self.stacked,
            "beginAtZero": True,
            "border": {"display": False, "dash": [2, 4]},
            "grid": {"display": has_values, "tickLength": 6},
            "ticks": {"color": _INK, "precision": 0, "maxRotation": 0, "maxTicksLimit": 6 if has_values else 10},
            "title": {"display": bool(title), "text": title, "color": _INK},
        }

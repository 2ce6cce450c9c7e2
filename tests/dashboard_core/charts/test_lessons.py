import json

import altair as alt

from dashboard_core.charts.lessons import lesson_chart, with_slider_at
from dashboard_core.lessons.lesson import Slider
from dashboard_core.lessons.views import ROC

SLIDER = Slider("Shift", -1, 1, 0.5, start=0.5)


def test_the_chart_is_valid_vega_lite_and_computes_nothing():
    spec = lesson_chart((ROC,), 2, SLIDER)
    alt.VConcatChart.validate(spec)
    assert not any(f'"{word}"' in json.dumps(spec) for word in ("calculate", "aggregate", "bin", "loess", "window"))


def test_one_visitors_position_leaves_the_shared_chart_alone():
    assert with_slider_at(lesson_chart((ROC,), 2, SLIDER), -1)["params"][0]["value"] == [{"position": -1}]
    assert lesson_chart((ROC,), 2, SLIDER)["params"][0]["value"] == [{"position": 0.5}]

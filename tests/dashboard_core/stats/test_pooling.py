import json
from pathlib import Path

import numpy as np
import pytest

from dashboard_core import chart, evaluate, leave_sites_out, read_cohort, table
from dashboard_core.stats.pooling import pool

REFERENCE = Path(__file__).parent / "reference"
ANSWERS = json.loads((REFERENCE / "evidence.json").read_text())


@pytest.mark.parametrize("case", ANSWERS["pooled"])
def test_pooling_is_metafors(case):
    found = pool(np.array(case["values"]), np.array(case["errors"]))
    assert [found.mean.value, found.mean.lower, found.mean.upper, found.tau2, found.i2] == pytest.approx(
        [case[key] for key in ("mean", "lower", "upper", "tau2", "i2")], abs=1e-6
    )
    assert [found.prediction.lower, found.prediction.upper] == pytest.approx(case["prediction"], abs=1e-6)


@pytest.fixture(scope="module")
def by_site(request):
    study = evaluate(read_cohort(REFERENCE / "sites.csv"), "event", ["risk"])
    return leave_sites_out(study, "site", pool=request.getfixturevalue("pool"))


@pytest.mark.parametrize(("metric", "answer"), json.loads((REFERENCE / "sites.json").read_text()).items())
def test_sites_are_pooled_from_people_as_proc_and_metafor_do(by_site, metric, answer):
    rows = table(by_site, "sites", metrics=[metric]).set_index("part")
    assert rows.loc["pooled", ["estimate", "lower", "upper"]].tolist() == pytest.approx(answer["pooled"], abs=1e-6)
    assert rows.loc["prediction", ["lower", "upper"]].tolist() == pytest.approx(answer["prediction"], abs=1e-6)
    assert rows["pooled"].sum() == answer["sites"]
    assert rows.at["pooled", "n"] == rows.loc[rows["pooled"], "n"].sum()
    assert all("not pooled" in note for note in rows.loc["site"].query("not pooled")["note"])


def test_a_site_that_was_not_pooled_is_drawn_apart(by_site):
    lines = " ".join(chart(by_site, "sites").layout.yaxis.ticktext)
    order = [lines.index(words) for words in ("8 sites pooled", "Pooled", "Not pooled", "Separated")]
    assert order == sorted(order)


def test_the_prediction_interval_holds_most_new_sites():
    random, held = np.random.default_rng(0), []
    for _ in range(150):
        errors, truths = random.uniform(0.05, 0.2, 15), random.normal(1, 0.4, 16)
        found = pool(random.normal(truths[:15], errors), errors).prediction
        held.append(found.lower < truths[15] < found.upper)
    assert 0.9 < np.mean(held) < 1


def test_too_few_sites_are_explained():
    assert "two sites" in pool(np.ones(1), np.ones(1)).mean.note
    two = pool(np.array([1.0, 2.0]), np.ones(2))
    assert two.mean.value == pytest.approx(1.5)
    assert np.isnan(two.prediction.lower) and "three sites" in two.prediction.note

"""Genetic searches, generation by generation, while they run."""

import streamlit as st

from dashboard_core.charts import tuning
from dashboard_core.charts.theme import Palette
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.tables.tuning import fitness_by_generation
from dashboard_ui import workspace

HEIGHT = 220


def reached() -> dict[str, int]:
    """The last whole generation of each search."""
    return {name: _last_whole(trials) for name, trials in _searches().items()}


def show() -> None:
    job, searches = workspace.current().training, _searches()
    if job is None or not searches:
        return
    metrics = {candidate.name: candidate.tuner.metric for candidate in job.study.spec.candidates}
    table = fitness_by_generation(searches, metrics)
    table = table[table["generation"] <= table["model"].map(lambda name: _last_whole(searches[name]))]
    if len(table):
        figure = tuning.generations(table, Palette(job.study.spec.model_names))
        # Low enough to leave the leaderboard in sight, and so too low for the axis's own title.
        st.markdown(f"**Genetic search** · {figure.layout.yaxis.title.text.replace('<br>', ' ')}")
        beside = {"orientation": "v", "x": 1.01, "y": 1, "yref": "paper", "yanchor": "top"}
        figure.update_layout(height=HEIGHT, yaxis_title=None, legend=beside, margin_t=4)
        planned = max(each.tuner.generations for each in job.study.spec.candidates if each.name in searches)
        figure.update_xaxes(range=[-0.1, planned + 0.1], dtick=1 + planned // 12)
        st.plotly_chart(figure, config={"displayModeBar": False}, key="train.generations")


def _searches() -> dict[str, tuple[Trial, ...]]:
    """Each genetic model's trials on the latest task for which it has a whole first generation."""
    job = workspace.current().training
    if job is None:
        return {}
    genetic = {each.name: each.tuner for each in job.study.spec.candidates if each.tuner.method == "genetic"}
    if not genetic:
        return {}
    return {
        name: trials
        for (_, name), trials in job.trials.items()
        if name in genetic and len(trials) >= genetic[name].population
    }


def _last_whole(trials: tuple[Trial, ...]) -> int:
    """Older members are marked as survivors only when a generation ends."""
    return max((trial.survived for trial in trials if trial.survived > trial.generation), default=0)

"""Who flags people, and at what threshold. Planning and the invitation list share these, so that they agree."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from dashboard_core.api import Study
from dashboard_core.scoring.choosing import CONSENSUS
from dashboard_core.spec import Combination
from dashboard_core.study.final import FINAL
from dashboard_core.wording.words import label_of
from dashboard_ui.results.choosers import CHOOSER_WIDTH
from dashboard_ui.widgets.remembered import remembered, remembered_all_but


@dataclass(frozen=True)
class Rule:
    """One model, or the consensus: at least so many of the voters."""

    model: str
    voters: tuple[str, ...] = ()
    at_least: int | None = None

    @property
    def models(self) -> tuple[str, ...]:
        return self.voters or (self.model,)

    def key(self, study: Study, task: Combination, class_name: str) -> str:
        """Changes whenever the risks would."""
        fits = tuple(fit.key for fit in study.fits if fit.task == task and fit.name in self.models)
        return hashlib.sha256(repr((self, task, class_name, fits, study.cohort.fingerprint)).encode()).hexdigest()[:16]


def choose_rule(names: Sequence[str], default: str) -> Rule:
    """A final model has no vote, since its method has one."""
    able = [name for name in names if name != FINAL]
    offered = [*names, CONSENSUS] if len(able) > 1 else names
    default = next(name for name in (default, *names) if name in names)
    model = remembered(st.selectbox, "Model", "rule", offered, default, format_func=label_of, width=CHOOSER_WIDTH)
    if model != CONSENSUS:
        return Rule(model)
    # The count is drawn first, and depends on the voters.
    count = st.container(width=200)
    voters = remembered_all_but(st.multiselect, "Voters", "not voting", able, format_func=label_of, width=720)

    def in_words(votes: int) -> str:
        return f"all {votes} models do" if votes == len(voters) else f"at least {votes} of the {len(voters)} do"

    counts, key = range(len(voters), 0, -1), f"votes of {len(voters)}"
    votes = remembered(count.selectbox, "Flag a person when", key, counts, len(voters), format_func=in_words)
    return Rule(model, tuple(voters), votes)

"""Whatever a visitor does, in whatever order, no finished study goes and none is shown under another's design."""

import itertools
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from dashboard_core import open_study, simple_spec, study_bytes, validate
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.cohorts import simulated_frame
from tests.dashboard_ui.workspace.test_state import finish

FILES = {f"{seed}.csv": simulated_frame(200, seed).to_csv(index=False).encode() for seed in range(3)}
DESIGNS = [
    simple_spec("marker", below=cut, predictors=names, algorithms=["logistic"], validation="holdout")
    for cut in (45, 50)
    for names in (["age"], ["age", "bmi"])
]
KEYS = (f"{number:064x}" for number in itertools.count())


def risks_of(study):
    return np.concatenate([fit.held_out[0].probabilities[:, 1] for fit in study.fits])


class Visitor(RuleBasedStateMachine):
    def __init__(self, start_server):
        super().__init__()
        self.start_server, self.key, self.finished = start_server, next(KEYS), {}
        self.mine = start_server().open(self.key)

    @initialize()
    def begin(self):
        self.upload("0.csv")
        self.edit(DESIGNS[0])

    @rule(name=st.sampled_from(["0.csv", "1.csv"]))
    def upload(self, name):
        self.mine.open_file(FILES[name], name)

    @rule(code=st.sampled_from(["55", "60"]))
    def correct(self, code):
        with suppress(InputError):  # A cohort that came in a study cannot be read again.
            self.mine.reread(Reading(columns={"age": {"missing": [code]}}))

    @rule(spec=st.sampled_from(DESIGNS))
    def edit(self, spec):
        self.mine.set_draft(spec)

    @rule()
    def undo(self):
        self.mine.undo()

    @rule(spec=st.sampled_from(DESIGNS), then=st.sampled_from(["wait", "wait", "cancel", "restart", "go on"]))
    def train(self, spec, then):
        finish(self.mine)
        self.edit(spec)
        self.mine.train(self.mine.draft)
        assert not self.mine.setup.since(self.mine.card.setup)
        if then == "cancel" and self.mine.training:
            self.mine.training.cancel()
        elif then == "restart":
            self.restart()
        if then in ("wait", "restart"):
            assert finish(self.mine).fits

    @precondition(lambda self: self.mine.study and self.mine.study.fits and not self.mine.study.provenance)
    @rule()
    def validate(self):
        setup = self.mine.setup
        self.mine.open_study(validate(self.mine.study, FILES["2.csv"], "2.csv"), self.mine.card)
        assert self.mine.cohort.name != "2.csv"
        assert self.mine.setup in (setup, self.mine.card.setup)

    @precondition(lambda self: self.finished)
    @rule(place=st.integers(0, 9), action=st.sampled_from(["show", "show", "open a copy", "remove"]))
    def choose(self, place, action):
        study_id = list(self.finished)[place % len(self.finished)]
        if action == "show":
            self.mine.show(study_id)
        elif action == "remove":
            self.mine.remove(study_id)
            del self.finished[study_id]
        else:
            self.mine.open_study(open_study(study_bytes(self.mine.study_of(study_id))))

    @rule()
    def reload(self):
        self.mine.refresh()

    @rule()
    def restart(self):
        before = (self.mine.setup, self.mine.history, self.mine.card and self.mine.card.id)
        self.mine.close()
        self.mine = self.start_server().open(self.key)
        assert (self.mine.setup, self.mine.history, self.mine.card and self.mine.card.id) == before

    @invariant()
    def every_finished_study_is_still_there(self):
        assert not self.mine.notice
        for card in self.mine.cards:
            if card.models and not card.is_training and card.id not in self.finished:
                self.finished[card.id] = risks_of(self.mine.study_of(card.id))
        for study_id, risks in self.finished.items():
            np.testing.assert_array_equal(risks_of(self.mine.study_of(study_id)), risks)

    @invariant()
    def what_is_shown_belongs_to_the_design_that_it_names(self):
        self.mine.refresh()
        card, study = self.mine.card, self.mine.study
        assert (card is None) == (study is None)
        if not card or study.provenance:
            return
        task, marker = study.task(), study.cohort.frame["marker"]
        assert (study.cohort.name, task.predictors) == (card.cohort, card.spec.predictor_sets[0].columns)
        for fit in study.fits:
            held_out = fit.held_out[0]
            np.testing.assert_array_equal(held_out.labels, marker[held_out.rows] < card.spec.outcomes[0].below)
            np.testing.assert_allclose(
                fit.model.predict(study.cohort.frame.take(held_out.rows)), held_out.probabilities
            )
        if not self.mine.setup.since(card.setup):
            assert (self.mine.cohort.fingerprint, self.mine.draft.outcomes) == (
                study.cohort.fingerprint,
                study.spec.outcomes,
            )

    def teardown(self):
        self.mine.close()


def test_any_sequence_of_steps(start_server):
    quick = {
        "max_examples": 12,
        "stateful_step_count": 20,
        "deadline": None,
        "suppress_health_check": list(HealthCheck),
    }
    run_state_machine_as_test(
        lambda: Visitor(start_server), settings=settings(derandomize=True, database=None, **quick)
    )

"""One person's risk, and what sets it apart from a typical person's. It needs the model and nothing else."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.cohort import number_text
from dashboard_core.data.filters import level_index
from dashboard_core.data.prepare import needed, replay, sources
from dashboard_core.errors import InputError, one_of
from dashboard_core.evaluation.views import ClassView
from dashboard_core.learners.model import Model
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.choosing import Models, choose_model, view_of
from dashboard_core.scoring.risks import needs_of
from dashboard_core.scoring.uncertainty import risk_interval
from dashboard_core.spec import Step
from dashboard_core.study.disclosure import WITHHELD_LEVEL
from dashboard_core.study.model_file import NamedModel

Answers = Mapping[str, float | str | None]
ORDERS = 24
# An order takes a row for each answer, so a very wide model gets fewer of them.
MOST_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class Form:
    """What a person is asked, and the steps that make a model's predictors of the answers."""

    model: Model
    inputs: tuple[Input, ...]
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, named: NamedModel, given: Collection[str] = ()) -> "Form":
        """A predictor is asked for itself if it is `given`, is made from dates or text, or was only tidied."""
        expected, predictors = needs_of([named]).expected, {each.name: each for each in named.model.inputs}

        def is_asked(name: str) -> bool:
            is_tidied = all(step.source == name and (step.missing or step.kind) for step in needed(named.steps, [name]))
            kinds = {expected[source].kind for source in sources(named.steps, [name])}
            return is_tidied or (name in given and expected[name].is_derived) or not kinds <= {"number", "category"}

        asked = {name: each for name, each in predictors.items() if is_asked(name)}
        steps = needed([step for step in named.steps if step.name not in asked], predictors)
        inputs = tuple(asked.get(name, expected[name].summary) for name in sources(steps, predictors))
        return cls(named.model, inputs, steps)

    def predict(self, answers: pd.DataFrame) -> Floats:
        return self.model.predict(replay(self.steps, answers))


@dataclass(frozen=True, eq=False)
class Person:
    """`answers` has None, or no entry, for what is not known."""

    form: Form
    answers: Answers

    def _mixed(self, own: Flags) -> pd.DataFrame:
        """People who have this person's value where `own` is set, and the typical value elsewhere."""
        columns = {}
        for each, flags in zip(self.form.inputs, own.T, strict=True):
            pair = pd.array([each.typical, self.answers.get(each.name)], "category" if each.is_category else "float64")
            columns[each.name] = pair.take(flags.astype(int))
        return pd.DataFrame(columns)

    def probabilities(self, typical: bool = False) -> Floats:
        """Of each class. A typical person has the training median or commonest level of every predictor."""
        return self.form.predict(self._mixed(np.full((1, len(self.form.inputs)), not typical)))[0]

    def over_time(self) -> pd.DataFrame:
        """This person's risk and a typical person's, at times up to the horizon."""
        if not self.form.model.has_hazards:
            raise InputError("This model gives no risk over time. Use a model of hazards, such as Cox regression.")
        both = self._mixed(np.tile([[True], [False]], len(self.form.inputs)))
        times, (own, typical) = self.form.model.risks_over_time(replay(self.form.steps, both))
        return pd.DataFrame({"time": times, "risk": own, "typical_risk": typical})

    @property
    def _predictors(self) -> pd.DataFrame:
        return replay(self.form.steps, self._mixed(np.ones((1, len(self.form.inputs)), bool)))

    def interval(self) -> tuple[float, float] | None:
        """Of the event's risk, where the model has standard errors."""
        return risk_interval(self.form.model, self.form.model.matrix(self._predictors)[0])

    def cautions(self) -> list[str]:
        """For each answer, and each predictor made from the answers, that is outside the range in training."""
        made = self._predictors.iloc[0]
        values = [(each, self.answers.get(each.name)) for each in self.form.inputs]
        values += [(each, made[each.name]) for each in self.form.model.inputs]
        names = [each.name for each, value in values if isinstance(value, float | int) and _is_outside(each, value)]
        return [f'"{name}" is outside the range in training.' for name in dict.fromkeys(names)]

    def drivers(self, view: ClassView) -> pd.DataFrame:
        """Shapley values on the risk, largest first. They add up to this person's risk less the typical person's.

        The answers that differ replace the typical ones one at a time, in some fixed orders and their reverses.
        """
        inputs = self.form.inputs
        differing = np.flatnonzero([self.answers.get(each.name) != each.typical for each in inputs])
        count = differing.size
        orders = np.clip(MOST_CELLS // ((count + 1) * len(inputs)), 1, ORDERS)
        forward = np.random.default_rng(0).permuted(np.tile(np.arange(count), (orders, 1)), axis=1)
        turns = np.vstack([forward, count - 1 - forward])
        own = np.zeros((len(turns), count + 1, len(inputs)), bool)
        own[:, :, differing] = turns[:, None, :] < np.arange(count + 1)[:, None]
        risks = view.risk(self.form.predict(self._mixed(own.reshape(-1, len(inputs))))).reshape(len(turns), -1)
        changes = np.take_along_axis(np.diff(risks, axis=1), turns, axis=1).mean(axis=0)
        table = pd.DataFrame(
            {
                "predictor": [inputs[index].name for index in differing],
                "value": [in_words(self.answers.get(inputs[index].name)) for index in differing],
                "typical": [in_words(inputs[index].typical) for index in differing],
                "change": changes,
            }
        )
        return table[table["change"].abs() > 1e-12].sort_values("change", key=abs, ascending=False, ignore_index=True)


def choices(predictor: Input) -> tuple[float | str, ...]:
    """The answers to pick from, or none where a number is typed."""
    if predictor.is_binary:
        return predictor.low, predictor.high
    return tuple(level for level in predictor.levels if not level.startswith(WITHHELD_LEVEL))


def _is_outside(number: Input, value: float) -> bool:
    is_between = number.is_binary and number.low < value < number.high
    return not number.is_category and (is_between or value < number.low or value > number.high)


def range_in_words(predictor: Input) -> str:
    if predictor.is_category or predictor.is_binary:
        return ""
    return f"From {in_words(predictor.low)} to {in_words(predictor.high)} in training."


def in_words(answer: float | str | None) -> str:
    if answer is None:
        return "not known"
    return answer if isinstance(answer, str) else number_text(float(f"{answer:.6g}"))


def score_person(
    models: Models,
    model: str,
    answers: Answers,
    *,
    class_name: str | None = None,
    over_time: bool = False,
    **task: str | None,
) -> pd.DataFrame:
    """One person's risk beside a typical person's, with the `change` that each of their answers makes.

    With `over_time`, it is the two risks at times up to the horizon.
    """
    named = choose_model(models, model, **task)
    form = Form.of(named, answers)
    inputs = {each.name: each for each in form.inputs}
    known = {name: _checked(inputs[one_of("predictor", name, inputs)], given) for name, given in answers.items()}
    person, view = Person(form, known), view_of(named, class_name or named.model.classes[-1])
    if over_time:
        return person.over_time()
    risk, typical = (view.risk(person.probabilities(typical)[None]).item() for typical in (False, True))
    drivers = person.drivers(view)
    shared = {"class": view.name, "risk": risk, "typical_risk": typical, "note": " ".join(person.cautions())}
    shared |= dict(zip(("lower", "upper"), person.interval() or (np.nan, np.nan), strict=True))
    return drivers.reindex(range(max(len(drivers), 1))).assign(**shared)


def _checked(predictor: Input, answer: float | str | None) -> float | str | None:
    if answer is None:
        return None
    if predictor.is_category:
        return predictor.levels[level_index(list(predictor.levels), in_words(answer), predictor.name, "The answer")]
    if not np.isfinite(number := float(pd.to_numeric(answer, errors="coerce"))):
        raise InputError(f'"{predictor.name}" takes a number, with a point for decimals.')
    return number

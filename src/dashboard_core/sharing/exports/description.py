"""The one description of a model from which every export is written."""

from dataclasses import dataclass, replace
from functools import cached_property

from dashboard_core.data.prepare import in_words
from dashboard_core.errors import InputError
from dashboard_core.learners import model_label
from dashboard_core.learners.model import Model
from dashboard_core.phrases import quoted
from dashboard_core.scoring.choosing import Models, choose_model, opened
from dashboard_core.scoring.labels import Labels
from dashboard_core.sharing.equation import has_equation
from dashboard_core.sharing.exports.expressions import Expression, count, in_order
from dashboard_core.sharing.exports.preparation import Preparation
from dashboard_core.sharing.exports.questions import Question
from dashboard_core.sharing.exports.risks import Predictor, coded, imputed, linear_scores, risks_from
from dashboard_core.sharing.models import shareable
from dashboard_core.study.disclosure import WITHHELD
from dashboard_core.study.final import FINAL
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.study import Study

CAUTION = "It is an estimate for research, not a diagnosis, and may be wrong for people unlike those in training."


@dataclass(frozen=True, eq=False)
class Description:
    """`notes` say what was withheld. The expressions are made when first asked for."""

    named: NamedModel
    labels: Labels
    notes: tuple[str, ...] = ()

    @property
    def model(self) -> Model:
        return self.named.model

    @cached_property
    def preparation(self) -> Preparation:
        return Preparation(self.named)

    @cached_property
    def predictors(self) -> list[Predictor]:
        return [Predictor.of(each, self.preparation.column(each.name)) for each in self.model.inputs]

    @cached_property
    def columns(self) -> list[Expression]:
        assert self.model.recipe
        return coded(self.model.recipe, imputed(self.model.recipe, self.predictors))

    @cached_property
    def scores(self) -> list[Expression]:
        return linear_scores(self.model, self.columns)

    @cached_property
    def risk(self) -> Expression:
        return risks_from(self.model, self.scores)[0]

    @cached_property
    def used(self) -> list[Predictor]:
        """A penalty or a points score may leave some predictors with no effect."""
        effects = zip(self.model.terms, self.model.parameters["coefficients"], strict=True)
        names = {name for term, own in effects if own.any() for name in term.predictors}
        return [each for each in self.predictors if each.summary.name in names]

    @cached_property
    def counts(self) -> tuple[Expression, Expression]:
        """Of the predictors that were filled in, and of those outside the range in training."""
        return count(each.is_filled for each in self.used), count(each.is_outside for each in self.used)

    @cached_property
    def all_questions(self) -> list[Question]:
        """The file's columns behind the predictors, whether or not they have an effect."""
        return list(self.preparation.questions.values())

    @cached_property
    def questions(self) -> list[Question]:
        """Those that the equation reads, in the order of the predictors."""
        read = (each.data for each in in_order([*self.counts, self.risk]))
        return list(dict.fromkeys(each for each in read if isinstance(each, Question)))

    @property
    def title(self) -> str:
        return self.labels.title or f"Risk calculator: {self.event}"

    @property
    def event(self) -> str:
        return self.labels.event or self._outcome

    @property
    def _outcome(self) -> str:
        outcome, classes = self.named.task.outcome, self.model.classes
        if len(classes) > 2:
            return f"each class of {outcome}: {quoted(classes)}"
        if classes[1].casefold() in ("1", "yes", "true") or outcome.endswith(f" {classes[1]}"):
            return outcome
        # A name that was made for the outcome repeats its event, but lacks the horizon's unit.
        column, _, event = outcome.partition(" = ")
        level, by, _ = event.partition(" by ")
        if by and classes[1].startswith(f"event{event.removeprefix(level)}"):
            return f"{column} = {level}{classes[1].removeprefix('event')}"
        outcome = column if classes[1].startswith(event) else outcome
        return classes[1] if outcome.casefold() in classes[1].casefold() else f"{outcome}: {classes[1]}"

    @property
    def whom(self) -> list[str]:
        named = self.named
        # A condition on record numbers says nothing of new people.
        conditions = "; ".join(each for each in named.population if WITHHELD not in each)
        where = [f"It applies only where: {conditions}."] if conditions else []
        return [*filter(None, [self.labels.whom]), *where, f"{model_label(named.name)}, {named.origin}."]

    @property
    def beforehand(self) -> list[str]:
        return [f"Work this out first: {in_words(step)}" for step in self.preparation.beforehand]

    @property
    def fills_from_others(self) -> bool:
        return bool(self.model.recipe and self.model.recipe.imputers)

    @property
    def has_one_equation(self) -> bool:
        return has_equation(self.model) and len(self.model.classes) == 2

    @property
    def about(self) -> list[str]:
        tested = [
            f"Its method's held-out AUC was {each.estimate:.2f} (95% CI {each.lower:.2f} to {each.upper:.2f})."
            for each in self.named.results
            if each.metric == "auc" and len(self.model.classes) == 2 and each.lower <= each.upper
        ]
        how = "from the other predictors" if self.fills_from_others else "with the typical value in training"
        filling = f"A gap, or a level that training never saw, is filled in {how}."
        defined = [f"In the study, the outcome was {self._outcome}."] * bool(self.labels.event)
        return [*defined, *tested, *self.beforehand, filling, *self.notes, CAUTION]

    def require_equation(self, what: str) -> None:
        """`what` is the export, such as "a calculator"."""
        name = self.named.name
        if not has_equation(self.model):
            raise InputError(
                f'"{name}" is not a regression or a points score, so it cannot be {what}. Use ONNX or a model file.'
            )
        if len(self.model.classes) > 2:
            raise InputError(
                f'"{name}" predicts {len(self.model.classes)} classes, and {what} gives one risk. '
                "Use ONNX or a model file, or train on one class against the rest."
            )

    def require_simple_filling(self, what: str) -> None:
        if self.fills_from_others:
            raise InputError(
                f'"{self.named.name}" fills each gap from the other predictors, which {what} cannot do. '
                "Train it with gaps filled by the median, or use ONNX or a model file."
            )

    def require_own_columns(self, what: str) -> None:
        """Where no one reads a note, a column must mean just what it meant in the file."""
        for step in self.preparation.beforehand:
            if not self.preparation.expected[step.name].is_derived:
                raise InputError(
                    f'The step that replaces "{step.name}" uses dates, text or ranges of codes, which {what} cannot '
                    "work out. Give its result a new name, which the export will then read, or share a model file."
                )


def describe(
    models: Models, model: str, labels: Labels | None = None, patient_data: bool = False, **task: str | None
) -> Description:
    """A study's model is first made as safe to share as in a model file. `labels` add to those saved with it."""
    source = opened(models)
    named, labels = choose_model(source, model, **task), labels or Labels()
    if named.model.holds_rows:
        raise InputError(f'"{model}" holds rows of patients, so it cannot be exported. Choose another model.')
    if not isinstance(source, Study):
        return Description(named, Labels.of(named).with_those(labels))
    own = source.task(**dict(named.task))
    finals = tuple(each for each in source.finals if each is source.final(own) and named.name == FINAL)
    fit = source.fit(own, source.tested_as(own, model))
    safe = shareable(replace(source, tasks=(own,), fits=(fit,), finals=finals), patient_data)
    return Description(choose_model(safe, model), Labels.of(named, source.choices).with_those(labels), safe.notes)

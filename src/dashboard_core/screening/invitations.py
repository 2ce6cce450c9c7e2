"""Whom to write to, highest risk first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.data.groups import group_everyone
from dashboard_core.data.people import MOST_LEVELS_NAMED
from dashboard_core.data.read import Source
from dashboard_core.errors import InputError
from dashboard_core.evaluation.views import ClassView
from dashboard_core.phrases import counted
from dashboard_core.scoring.choosing import Models, choose_voters, view_of
from dashboard_core.scoring.flaws import column_warning
from dashboard_core.scoring.matching.answers import Question, settled
from dashboard_core.scoring.matching.file import Matched, SecondFile
from dashboard_core.scoring.matching.opening import Chosen
from dashboard_core.scoring.matching.questions import value_findings
from dashboard_core.scoring.matching.repeats import identifier_in, repeat_questions, repeated_people
from dashboard_core.scoring.matching.survey import Use
from dashboard_core.scoring.risks import Scored, file_to_score, predictors_of, score_rows
from dashboard_core.screening.quotas import thresholds_at
from dashboard_core.spec import Matching
from dashboard_core.stats.consensus import consensus_score
from dashboard_core.stats.estimate import ratio
from dashboard_core.study.disclosure import FEWEST_PEOPLE_SHOWN
from dashboard_core.study.model_file import NamedModel
from dashboard_core.tables.rows import checked_thresholds

MOST_GROUPS = 30
OTHER_GROUPS = "(all other groups)"


@dataclass(frozen=True, eq=False)
class Ranked:
    """People sorted once, so that any threshold is a binary search. Ties keep the file's order.

    Under a quota the order is by priority, the `ladder` has the thresholds of the `groups`, and the `note` says why.
    """

    scored: Scored
    scores: Floats
    order: Ints
    negated_in_order: Floats
    groups: pd.Categorical | None = None
    ladder: pd.DataFrame | None = None
    note: str = ""

    @classmethod
    def of(cls, scored: Scored, view: ClassView, at_least: int | None = None) -> Self:
        """With several models, by the consensus rule."""
        _check_voters(len(scored.models), at_least)
        scores = consensus_score([view.risk(each) for each in scored.probabilities], at_least)
        order = np.argsort(-scores, kind="stable")
        return cls(scored, scores, order, -scores[order])

    def flagged(self, threshold: float) -> Ints:
        """The positions of those at or above the threshold."""
        return self.order[: self.negated_in_order.searchsorted(-checked_thresholds(threshold)[0], "right")]

    def invitations(self, threshold: float, most: int | None = None) -> pd.DataFrame:
        measure = "risk" if len(self.scored.models) == 1 else "consensus_score"
        rows = self.flagged(threshold)[:most]
        listed = self.scored.beside({measure: self.scores}).iloc[rows].reset_index(drop=True)
        listed.insert(0, "rank", listed.index + 1)
        if self.groups is not None and self.ladder is not None:
            steps = thresholds_at(self.ladder, threshold).reindex(self.groups.categories, fill_value=threshold)
            own = steps.to_numpy()[self.groups.codes[rows]]
            return listed.assign(quota_group=self.groups[rows], group_threshold=own, why_thresholds_differ=self.note)
        return listed

    def make_up(self, threshold: float, groups: pd.Categorical) -> pd.DataFrame:
        """Each group's share of the file and of the list, and the share of it that is invited."""
        count = len(groups.categories)
        records = np.bincount(groups.codes, minlength=count)
        invited = np.bincount(groups.codes[self.flagged(threshold)], minlength=count)
        columns = {"group": groups.categories, "records": records, "invited": invited}
        shares = {
            "share_of_file": ratio(records, records.sum()),
            "share_of_list": ratio(invited, invited.sum()),
            "share_invited": ratio(invited, records),
        }
        return pd.DataFrame(columns | shares)


def subgroups_of(values: pd.Series, bands: Sequence[float] | None = None) -> pd.Categorical:
    """Everyone in a group, with all but the commonest merged. In a long list, a rare level could name a person."""
    groups = pd.Series(group_everyone(values, bands))
    sizes = groups.value_counts()
    is_rare = (sizes < FEWEST_PEOPLE_SHOWN) & (sizes.size > MOST_LEVELS_NAMED)
    rarer = sizes.index[is_rare | (np.arange(sizes.size) >= MOST_GROUPS)]
    return (
        groups.cat.add_categories([OTHER_GROUPS])
        .mask(groups.isin(rarer), OTHER_GROUPS)
        .array.remove_unused_categories()
    )


def use_for_a_list(models: Sequence[NamedModel], view: ClassView, at_least: int | None, threshold: float) -> Use:
    def scores(people: pd.DataFrame) -> Floats:
        return consensus_score([view.risk(each.model.predict(people)) for each in models], at_least)

    return Use(scores, threshold)


def repeats_on_a_list(file: SecondFile, matched: Matched, person: str | None) -> tuple[Flags, list[Question]]:
    """The rows to leave off, or else the question that decides it."""
    repeated = repeated_people(file, matched, person)
    questions = repeat_questions(file, repeated, person, "someone could be invited twice")
    return repeated & (file.matching.repeats == "drop"), questions


def ranked_file(
    models: Sequence[NamedModel],
    file: SecondFile,
    threshold: float,
    keep: Sequence[str] | None = None,
    class_name: str | None = None,
    at_least: int | None = None,
    also: Sequence[str] = (),
) -> tuple[Ranked, list[str]]:
    """Everyone who could be invited, and notes on the file. `also` is carried besides `keep`, or the identifier."""
    view, _ = view_of(models[0], class_name), checked_thresholds(threshold)
    _check_voters(len(models), at_least)
    person = identifier_in(file)
    matched = file.whole(list(dict.fromkeys([*([person] if person and keep is None else keep or ()), *also])))
    left_off, questions = repeats_on_a_list(file, matched, person)
    notes = settled([*value_findings(file, matched, use_for_a_list(models, view, at_least, threshold)), *questions])
    scored = score_rows(models, file, matched).take(~left_off)
    notes += filter(None, [column_warning(predictors_of(models), scored.flaws, len(matched))])
    notes += [f"{counted(int(left_off.sum()), 'repeated row was', 'repeated rows were')} left out."] * bool(
        left_off.any()
    )
    return Ranked.of(scored, view, at_least), notes


def invitation_list(
    models: Sequence[NamedModel],
    file: SecondFile,
    threshold: float | None = None,
    keep: Sequence[str] | None = None,
    class_name: str | None = None,
    at_least: int | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """The list, and notes on the file. It carries the file's identifier unless `keep` says otherwise.

    With no `threshold`, it takes the one that the model has from a saved plan, unless that plan has sent invitations.
    """
    planned = models[0].planned if len(models) == 1 else None
    said = [planned.words()] if planned and planned.has_begun else []
    if threshold is None:
        if planned is None or view_of(models[0], class_name or planned.class_name).name != planned.class_name:
            raise InputError("No saved plan gives one threshold for this model and class. Give one (--threshold).")
        if planned.has_begun:
            raise InputError(
                f"{planned.words()} For its next wave, use screen with --plan, --file and --list. "
                f"For other people's records, give the threshold (--threshold {planned.threshold:g})."
            )
        threshold, class_name, said = planned.threshold, planned.class_name, [planned.words()]
    ranked, notes = ranked_file(models, file, threshold, keep, class_name, at_least)
    return ranked.invitations(threshold).astype({"note": "str"}), said + notes


def invite(
    models: Models,
    source: Source,
    model: str,
    threshold: float | None = None,
    *,
    keep: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    matching: Chosen = None,
    class_name: str | None = None,
    voters: Sequence[str] = (),
    at_least: int | None = None,
    layout: Mapping[str, object] | None = None,
    **task: str | None,
) -> pd.DataFrame:
    """The ranked invitation list. For `model="consensus"`, `at_least` of the `voters` must flag a person."""
    chosen = choose_voters(models, model, voters, **task)
    answers = Matching.of_headers(columns or {}).changed(reading=layout or {})
    file = file_to_score(chosen, source, matching, answers)
    return invitation_list(chosen, file, threshold, keep, class_name, at_least)[0]


def _check_voters(voters: int, at_least: int | None) -> None:
    if at_least is not None and not 1 <= at_least <= voters:
        raise InputError(f"The consensus has {voters} models, so from 1 to {voters} of them can be required.")

"""Whether a design's models can be built from a cohort at all."""

from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.learners.candidates import is_ensemble, members_of
from dashboard_core.learners.tuning.space import search_space
from dashboard_core.spec import StudySpec


def check_design(cohort: Cohort, spec: StudySpec) -> None:
    untimed = [outcome.name for outcome in spec.outcomes if not outcome.time]
    for candidate in spec.candidates:
        search_space(candidate)
        if untimed and (algorithm := learner(candidate.algorithm)).needs_follow_up:
            raise InputError(
                f'{algorithm.label} needs the time to the event, and the outcome "{untimed[0]}" has none. '
                "Give that outcome a follow-up time, or use logistic regression."
            )
        if is_ensemble(candidate):
            members_of(candidate, spec.candidates)
        elif candidate.members:
            raise InputError(f'"{candidate.name}" has members, but only an ensemble can.')
        recipe, wanted_by = candidate.recipe, f'The recipe of "{candidate.name}"'
        for name in sum(recipe.interactions, ()):
            cohort.column(name, wanted_by)
        for name in (*recipe.ordinal, *recipe.curved, *recipe.bands, *recipe.knots):
            if cohort.column(name, wanted_by).kind != "number" and name not in recipe.ordinal:
                raise InputError(f'{wanted_by} curves or bands "{name}", which is not a number.')

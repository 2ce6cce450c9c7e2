"""A study's candidates, and their members."""

from collections.abc import Iterable, Sequence

from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.spec import Candidate, Recipe, Tuner

FALLBACK_MEMBERS = ("logistic", "random_forest")


def is_ensemble(candidate: Candidate) -> bool:
    return learner(candidate.algorithm).family == "ensemble"


def candidates_for(
    algorithms: Iterable[str], recipe: Recipe | None = None, tuner: Tuner | None = None
) -> tuple[Candidate, ...]:
    """One for each algorithm. An ensemble that would have fewer than two members brings some along."""
    names = list(dict.fromkeys(algorithms))
    singles = [name for name in names if learner(name).family != "ensemble"]
    if len(singles) < len(names):
        names = [name for name in FALLBACK_MEMBERS if name not in names][: max(0, 2 - len(singles))] + names
    return tuple(
        Candidate(name=name, algorithm=name, recipe=recipe or Recipe(), tuner=tuner or Tuner()) for name in names
    )


def points_candidate(column: str) -> Candidate:
    """Turns a bedside score into risks, by a straight line in the log odds that is fitted to training rows."""
    return Candidate.checked(name=column, algorithm="logistic", predictors=[column], recipe={"curvature": "none"})


def members_of(ensemble: Candidate, candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Those named, or else every candidate that is neither an ensemble nor a score."""
    singles = {candidate.name: candidate for candidate in candidates if not is_ensemble(candidate)}
    for name in ensemble.members:
        if name not in singles:
            raise InputError(f'"{name}" cannot be a member of "{ensemble.name}": members are single, trained models.')
    usual = [name for name, candidate in singles.items() if not candidate.predictors]
    members = tuple(singles[name] for name in dict.fromkeys(ensemble.members or usual))
    if len(members) < 2:
        raise InputError(f'The ensemble "{ensemble.name}" needs at least two members. Add another algorithm.')
    return members

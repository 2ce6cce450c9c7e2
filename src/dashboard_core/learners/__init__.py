"""Algorithms. Each file of `algorithms/` defines `LEARNERS`, and is found by being there."""

import importlib
import pkgutil
from functools import cache

from dashboard_core.errors import InputError
from dashboard_core.learners import algorithms
from dashboard_core.learners.base import Learner
from dashboard_core.spec.models import FINAL


@cache
def all_learners() -> dict[str, Learner]:
    names = [module.name for module in pkgutil.iter_modules(algorithms.__path__)]
    found = [each for name in names for each in importlib.import_module(f"{algorithms.__name__}.{name}").LEARNERS]
    return {each.name: each for each in sorted(found, key=lambda each: each.order)}


def algorithms_for(has_follow_up: bool) -> list[str]:
    offered = [each for each in all_learners().values() if each.is_offered]
    return [each.name for each in offered if has_follow_up or not each.needs_follow_up]


def learner(name: str) -> Learner:
    if name not in all_learners():
        raise InputError(f'There is no algorithm "{name}". Choose from {", ".join(all_learners())}.')
    return all_learners()[name]


def model_label(name: str) -> str:
    """A model's name for a reader: an algorithm's key becomes its words, and a user's own name stays as it is."""
    return all_learners()[name].label if name in all_learners() else {FINAL: "Final model"}.get(name, name)

"""What the lessons show, worked out once for all their tests."""

from functools import cache

import numpy as np

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.lesson import CLASS_SEED


@cache
def exhibits(key):
    return LESSONS[key].exhibits()


def rows(key, position=None, seed=CLASS_SEED):
    lesson = LESSONS[key]
    position = lesson.slider.start if position is None else position
    return list((exhibits(key)[position] if seed == CLASS_SEED else lesson.stage(position, seed)).numbers.values())


def along(key, row, metric):
    """One number of the scoreboard, at each position of the slider."""
    return np.array([rows(key, position)[row][metric] for position in exhibits(key)])


def marks(key, position, panel, shape):
    return [mark for mark in exhibits(key)[position].panels[panel] if mark.shape == shape]

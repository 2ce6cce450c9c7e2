"""Why a high AUC is not enough: simulated people, the statistics of the rest of the product, and what to draw."""

from dashboard_core.lessons import (
    agreement,
    benefit,
    case_mix,
    cutting,
    distortions,
    dropout,
    luck,
    overfitting,
    oversampling,
    repair,
)
from dashboard_core.lessons.lesson import Lesson

LESSONS: dict[str, Lesson] = {
    lesson.key: lesson
    for lesson in (
        # What the measures mean.
        distortions.SHIFT,
        distortions.SLOPE,
        benefit.BENEFIT,
        distortions.HARM,
        repair.REPAIR,
        # Why they change from one sample to the next.
        case_mix.CASE_MIX,
        luck.LUCK,
        overfitting.OVERFIT,
        # Mistakes in preparing data.
        cutting.CUT,
        oversampling.INFLATION,
        oversampling.LEAK,
        dropout.CENSORING,
        # Gains that are not there.
        distortions.IDI,
        agreement.CONSENSUS,
    )
}

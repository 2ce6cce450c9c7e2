"""Why a high AUC is not enough: simulated people, the statistics of the rest of the product, and what to draw."""

from dashboard_core.lessons import agreement, distortions, luck, oversampling, remedies
from dashboard_core.lessons.lesson import Lesson

LESSONS: dict[str, Lesson] = {
    lesson.key: lesson
    for lesson in (
        distortions.SHIFT,
        distortions.SLOPE,
        distortions.HARM,
        luck.LUCK,
        oversampling.INFLATION,
        oversampling.LEAK,
        remedies.REPAIR,
        remedies.IDI,
        agreement.CONSENSUS,
    )
}

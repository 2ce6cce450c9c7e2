"""Finalising as a job of its own, after training."""

from dashboard_core.robustness.refitting import RefittingJob
from dashboard_core.study.final import Final
from dashboard_core.study.study import Study
from dashboard_core.training.finalising import Finalising, with_final
from dashboard_core.workers.pool import Pool


class FinalisingJob(RefittingJob):
    def __init__(self, asked: Finalising, pool: Pool) -> None:
        super().__init__(asked.study, asked.task, [asked.study.fit(asked.task, asked.source)], pool, asked.steps)
        self._asked = asked
        self._final: Final | None = None

    async def work(self) -> Study:
        self._final = await self._asked.run(self, self._advance)
        return self.added_to(self.study)

    def added_to(self, study: Study) -> Study:
        return with_final(study, self._final) if self._final else study

    def _advance(self, steps: int) -> None:
        self.steps_done += steps

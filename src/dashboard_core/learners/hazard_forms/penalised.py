"""Cox regression under glmnet's penalty (Simon and others 2011). Every cause has the same penalty."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Parameters, Training
from dashboard_core.learners.descent import Descent
from dashboard_core.learners.hazards import Causes, at_horizon, linear_log_hazards
from dashboard_core.stats.cox import PartialLikelihood

LEAST_CURVATURE = 1e-9


class CoxDescent(Descent):
    """The curvature is a bound, that of the Poisson likelihood with the baseline held still."""

    def __init__(self, training: Training, mix: float) -> None:
        self.causes = Causes.of(training)
        self.likelihoods = self.causes.with_no_effects.copy()
        count = len(self.likelihoods)
        super().__init__(training, mix, np.zeros(count), range(count))

    @property
    def parameters(self) -> Parameters:
        return {"coefficients": self.table} | self.causes.baseline(self.likelihoods)

    def predict(self, x: Floats) -> Floats:
        parameters = self.parameters
        return at_horizon(parameters, linear_log_hazards(parameters, x))

    def derivatives(self, each: int) -> tuple[Floats, Floats]:
        return self.likelihoods[each].residuals, np.maximum(self.likelihoods[each].expected, LEAST_CURVATURE)

    def move(self, each: int, change: Floats, shift: float, moved: Floats) -> None:
        # The baseline takes the place of an intercept.
        super().move(each, change, 0.0, moved - shift)
        self.likelihoods[each] = PartialLikelihood(self.causes.risk_sets[each], self.scores[each])

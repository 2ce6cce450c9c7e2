"""What a click on Train does, without the browser: python -m benchmarks.click FILE SPEC.toml

Workers are warmed and the design checked first, as they are while the user chooses. No fit is reused. Prints JSON.
"""

import json
import sys
import time
from pathlib import Path

from benchmarks.process import measure
from dashboard_core import StudySpec, api, open_pool, read_cohort, table
from dashboard_core.stats import classes
from dashboard_core.study.study import Study
from dashboard_core.training.duration import estimate_seconds
from dashboard_core.training.training import start_training
from dashboard_core.workers.job import start_call

WORKERS = 2


def click(file: Path, spec: StudySpec, folder: Path, environment: dict[str, str] | None = None) -> dict:
    (folder / "spec.toml").write_text(spec.to_toml())
    measured = measure([sys.executable, "-m", "benchmarks.click", file, folder / "spec.toml"], environment)
    return {**json.loads(measured.output), "peak_gb": measured.peak_gb}


def log_losses(study: Study) -> dict[str, float]:
    """With risks kept within a millionth of 0 and 1, as the rivals keep theirs."""
    held = {fit.name: fit.held_out[0] for fit in study.fits}
    return {name: classes.log_losses(each.labels, each.probabilities.clip(1e-6)).mean() for name, each in held.items()}


def main(file: str, spec_file: str) -> None:
    spec = StudySpec.from_toml(Path(spec_file).read_bytes())
    with open_pool(WORKERS) as pool:
        api.warm_up(pool)
        cohort = read_cohort(file)
        planned = api.plan_study(cohort, spec)
        # Each of these holds a warm worker for longer than the other can lag behind it.
        for job in [start_call(pool, time.sleep, 2) for _ in range(WORKERS)]:
            job.wait()
        began, first = time.perf_counter(), None
        training = start_training(planned, pool)
        while not training.wait(0.02):
            if first is None and training.study.fits:
                first = time.perf_counter() - began
        seconds, study = time.perf_counter() - began, training.study
    figures = {
        "seconds": seconds,
        "first": first or seconds,
        "estimate": estimate_seconds(cohort, spec, study.tasks, WORKERS),
        "log_loss": log_losses(study),
        "brier": table(study, "performance").query("metric == 'brier'").set_index("model")["estimate"].to_dict(),
        "work": {name: sum(fit.seconds for fit in study.fits if fit.name == name) for name in spec.model_names},
        "failures": [f"{failure.name}: {failure.reason}" for failure in study.failures],
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])

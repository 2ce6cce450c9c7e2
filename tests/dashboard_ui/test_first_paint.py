import os
import subprocess
import sys

from dashboard_core.files import project_root

HEAVY = ("sklearn", "xgboost", "jax", "statsmodels", "scipy.stats", "shap", "altair", "docx")
DRAW_START = f"""
import sys
from streamlit.testing.v1 import AppTest
from dashboard_ui import workspace

workspace.warm_pool = lambda: None
page = AppTest.from_string("import app; app.main()", default_timeout=60).run()
print(page.title[0].value, len(page.exception), [name for name in {HEAVY} if name in sys.modules])
"""


def test_the_start_page_loads_no_training_or_statistics_library(tmp_path):
    environment = {**os.environ, "COHORTBENCH_FOLDER": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", DRAW_START], cwd=project_root(), env=environment, text=True
    )
    assert printed.strip() == "Which prediction model should you trust? 0 []"

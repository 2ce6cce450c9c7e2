import os
import subprocess
import sys

import pytest

COMPILE = """import jax
from dashboard_core.learners.networks.compiling import compile_once
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
print(compile_once(lambda x: x * 3)(14))"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux moves the cache by an environment variable")
def test_a_damaged_compile_cache_is_repaired_silently(tmp_path):
    def run():
        moved = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", COMPILE], env=moved, capture_output=True, text=True)
        assert (done.stdout, done.stderr) == ("42\n", "")

    run()
    (entry,) = tmp_path.glob("cohortbench/compiled/*")
    entry.write_bytes(cut := entry.read_bytes()[:100])
    run()
    run()
    assert len(entry.read_bytes()) > len(cut)

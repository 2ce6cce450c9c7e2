import time
from types import SimpleNamespace

import click
from click.testing import CliRunner

from dashboard_ui.cli import progress


def test_a_long_command_says_how_far_it_has_got_on_standard_error_alone(monkeypatch):
    monkeypatch.setattr(progress, "FIRST_WAIT", 0.02)

    @click.command()
    @click.pass_context
    def slow(context):
        with progress.signs_of_life(context):
            time.sleep(0.2)
            progress.follow(SimpleNamespace(progress=0.4, done=False))
            time.sleep(0.4)

    result = CliRunner().invoke(slow)
    assert result.stderr.startswith("Still working after") and "About 40% done after" in result.stderr
    assert not result.stdout

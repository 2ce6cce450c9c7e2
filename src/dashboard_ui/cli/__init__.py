"""The `cohortbench` command. Each calls the core's `api`, which loads only what is used, so that all start quickly."""

import io
import sys
from contextlib import suppress
from typing import Any

import click

from dashboard_core.errors import InputError
from dashboard_core.files import reason_for
from dashboard_ui.cli import (
    evidence,
    export,
    lessons,
    progress,
    reading,
    report,
    results,
    screening,
    simplify,
    training,
    use,
)

FAILED, BAD_INPUT = 1, 2


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        if isinstance(raw := getattr(sys.stdout, "buffer", None), io.RawIOBase):
            # Unbuffered output drops, with no error, whatever a full disk or a closed pipe did not take.
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding, line_buffering=True)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                # Windows would give a pipe or a file its local code page, which lacks most of the world's letters.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            # On Windows, click would take the ? of --missing ?, or the * of a formula, for a pattern of file names.
            return super().main(*arguments, windows_expand_args=False, **options)
        except InputError as error:
            click.echo(str(error), err=True)
            sys.exit(BAD_INPUT)
        except OSError as error:
            click.echo(f"The command could not finish: {reason_for(error)}. Any output is incomplete.", err=True)
            # Python would otherwise fail again as it exits, on what is still waiting to be written.
            with suppress(OSError):
                sys.stdout.close()
            sys.exit(FAILED)


@click.group(cls=_Commands, invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="The dashboard's port.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="cohortbench")
@click.pass_context
def main(context: click.Context, port: int | None, no_browser: bool) -> None:
    """Compare clinical prediction models. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        from dashboard_ui.server.launch import serve

        serve(port, not no_browser)
    else:
        context.with_resource(progress.signs_of_life(context))


for command in (
    reading.inspect,
    training.check,
    training.run,
    training.evaluate,
    results.table,
    results.chart,
    report.report,
    report.reproduce,
    evidence.sample_size,
    evidence.sites,
    evidence.instability,
    evidence.finalise,
    evidence.validate,
    evidence.recalibrate,
    simplify.fewer,
    simplify.points,
    use.score,
    use.person,
    use.case_mix,
    use.invite,
    screening.screen,
    export.export,
    use.equation,
    lessons.lessons,
):
    main.add_command(command)

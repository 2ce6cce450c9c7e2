"""The `cohortbench` command. Each calls the core's `api`, which loads only what is used, so that all start quickly."""

import sys

import click

from dashboard_core.errors import InputError
from dashboard_ui.cli import evidence, reading, report, results, training, use

BAD_INPUT = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(str(error), err=True)
            sys.exit(BAD_INPUT)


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


for command in (
    reading.inspect,
    training.check,
    training.run,
    training.evaluate,
    results.table,
    report.report,
    evidence.sample_size,
    evidence.sites,
    evidence.instability,
    evidence.validate,
    evidence.recalibrate,
    use.score,
    use.person,
    use.case_mix,
    use.invite,
    use.screen,
    use.export,
    use.equation,
):
    main.add_command(command)

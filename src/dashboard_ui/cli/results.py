"""Commands that ask a saved study a question."""

from pathlib import Path
from typing import Any

import click

from dashboard_ui.cli.shared import FILE, Listed, given, show, task_options


@click.command()
@click.argument("study", type=FILE)
@click.argument("name", metavar="TABLE")
@task_options
@click.option("--models", type=Listed(), help="Only these models.")
@click.option("--thresholds", type=Listed(click.FloatRange(0, 1)), help="Risk thresholds, such as 0.1,0.2.")
@click.option("--by", metavar="COLUMN", help="The column that defines the groups.")
@click.option("--bands", type=Listed(click.FLOAT), help="Where to cut that column, if it is a number.")
def table(study: Path, name: str, **options: Any) -> None:
    """Print a table of STUDY, such as performance, comparison, net_benefit, consensus, importance or predictions."""
    from dashboard_core import tables
    from dashboard_core.study.file import open_study

    show(tables.table(open_study(study), name, **given(options)))

"""Commands that ask a saved study a question."""

import sys
from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_ui.cli.shared import FILE, Listed, given, show, task_options


@click.command()
@click.argument("study", type=FILE)
@click.argument("name", metavar="TABLE")
@task_options
@click.option("--models", type=Listed(), help="Only these models.")
@click.option("--thresholds", type=Listed(click.FloatRange(0, 1)), help="Risk thresholds, such as 0.1,0.2.")
@click.option("--by", metavar="COLUMN", help="The column that defines the groups.")
@click.option("--bands", type=Listed(click.FLOAT), help="Where to cut that column, if it is a number.")
@click.option("--class", "class_name", help="Only this class, or a view such as 'Deficient or worse'.")
@click.option("--metrics", type=Listed(), help="Only these metrics.")
@click.option("--reference", metavar="MODEL", help="Compare with this model.")
@click.option("--pairs", type=click.Choice(["reference", "all"]), help="Which models to compare.")
@click.option("--at-least", type=int, help="How many models must agree for consensus. All by default.")
@click.option("--methods", type=Listed(), help="Importance by permutation, coefficient, gain or shap.")
@click.option("--span", type=float, help="The loess span.")
@click.option("--groups", type=int, help="How many groups of risk a calibration curve has.")
@click.option("--points", type=int, help="Thin a curve to about this many points.")
@click.option("--up-to", type=float, help="The highest threshold of a decision curve.")
@click.option("--reference-set", help="Compare with this predictor set.")
@click.option("--auc", type=float, help="The anticipated AUC, for sample_size.")
@click.option("--columns", type=Listed(), help="The columns that table_one describes.")
@click.option("--average", type=click.Choice(["mean", "median"]), help="How table_one describes numbers.")
@click.option("--tests", is_flag=True, help="Add significance tests to table_one.")
@click.option("--auc-interval", type=click.Choice(["delong", "hanley_mcneil"]))
@click.option("--slope-method", type=click.Choice(["free_intercept", "frozen_intercept"]))
def table(study: Path, name: str, **options: Any) -> None:
    """Print a table of STUDY, such as performance, comparison, net_benefit, consensus, importance or predictions."""
    answer = api.table(api.open_study(study), name, **given(options))
    if sys.stdout.isatty():
        click.echo("\n".join([api.readable(answer, notes=False).to_string(index=False), *api.footnotes(answer)]))
    else:
        show(answer)

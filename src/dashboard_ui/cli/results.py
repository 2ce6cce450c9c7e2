"""Commands that ask a saved study a question."""

from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_ui.cli.output import prints, show, table_file, to_terminal
from dashboard_ui.cli.shared import FILE, Listed, check_output, given, note, options, task_options

table_options = options(
    task_options,
    click.option("--models", type=Listed(), help="Only these models."),
    click.option("--thresholds", type=Listed(click.FloatRange(0, 1)), help="Risk thresholds, such as 0.1,0.2."),
    click.option("--by", metavar="COLUMN", help="The column that defines the groups."),
    click.option("--bands", type=Listed(click.FLOAT), help="Where to cut that column, if it is a number."),
    click.option("--class", "class_name", help="Only this class, or a view such as 'Deficient or worse'."),
    click.option("--metrics", type=Listed(), help="Only these metrics."),
    click.option("--reference", metavar="MODEL", help="Compare with this model."),
    click.option("--pairs", type=click.Choice(["reference", "all"]), help="Which models to compare."),
    click.option("--at-least", type=int, help="How many models must agree for consensus. All by default."),
    click.option("--methods", type=Listed(), help="Importance by permutation, coefficient, gain or shap."),
    click.option("--imputations", type=int, help="Imputed sets behind odds or hazard ratios; 1 for the model's own."),
    click.option("--keep", type=int, help="How many predictors, for predictor_stability."),
    click.option("--span", type=float, help="The loess span."),
    click.option("--groups", type=int, help="How many groups of risk a calibration curve has."),
    click.option("--points", type=int, help="Thin a curve to about this many points."),
    click.option("--up-to", type=float, help="The highest threshold of a decision curve."),
    click.option("--reference-set", help="Compare with this predictor set."),
    click.option("--auc", type=float, help="The anticipated AUC, for sample_size."),
    click.option("--columns", type=Listed(), help="The columns that table_one describes."),
    click.option("--predictors", type=Listed(), help="The predictors whose effects are wanted."),
    click.option("--average", type=click.Choice(["mean", "median"]), help="How table_one describes numbers."),
    click.option("--tests", is_flag=True, help="Add significance tests to table_one."),
    click.option("--auc-interval", type=click.Choice(["delong", "hanley_mcneil"])),
    click.option("--slope-method", type=click.Choice(["free_intercept", "frozen_intercept"])),
)


@click.command()
@click.argument("study", type=FILE)
@click.argument("name", metavar="TABLE")
@table_options
@click.option("--as-shown", is_flag=True, help="One row a model, in the pages' words and rounding, as in Word.")
@prints((".csv", ".docx", ".xlsx"))
def table(study: Path, name: str, as_shown: bool, **typed: Any) -> None:
    """Print a table of STUDY, such as performance, comparison, net_benefit, consensus, importance or predictions."""
    long = api.table(api.open_study(study), name, **given(typed))
    if table_file():
        show(long, api.TABLES[name].holds_rows, title=api.TABLES[name].title, shown=as_shown, by=typed["by"])
    elif to_terminal():
        shown = api.as_shown(long)
        click.echo("\n".join([shown.cells.to_string(index=False), *shown.notes]))
    elif as_shown:
        shown = api.as_shown(long)
        show(shown.flat)
        for line in shown.general:
            note(line)
    else:
        show(long)


@click.command()
@click.argument("study", type=FILE)
@click.argument("name", metavar="CHART")
@table_options
@click.option("--model", help="Which model, for a chart of one.")
@click.option("--metric", help="Which metric, for a forest plot.")
@click.option("--predictor", help="Which predictor, for shap_dependence or effect.")
@click.option("--width", type=click.Choice(["double", "single"]), default="double", help="178 mm, or 85 mm.")
@click.option("--out", type=FILE, required=True, help="A .png, .svg or .pdf file.")
def chart(study: Path, name: str, width: str, out: Path, **typed: Any) -> None:
    """Write a chart of STUDY for print, such as roc, calibration or decision_curves."""
    import pandas as pd

    from dashboard_core.wording.captions import caption_of

    check_output(out, study)
    opened, chosen = api.open_study(study), given(typed)
    drawn = api.chart(opened, name, **chosen)
    tasks = opened.find_tasks(typed["outcome"], typed["predictor_set"], typed["cohort"])
    keys = pd.DataFrame([task.key.model_dump() for task in tasks]).assign(**{"class": typed["class_name"]})
    entry = api.CHARTS[name]
    caption = caption_of(entry.title, keys, **chosen).text
    api.write_figure(drawn, out, width, caption, api.TABLES[entry.table].holds_rows)
    note(f"Saved {out}.")

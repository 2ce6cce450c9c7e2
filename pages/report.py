"""What goes in the paper?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard_core.api import Study, build_report, start_call
from dashboard_core.report import Built, ReportFile
from dashboard_core.report.content import Heading
from dashboard_core.report.methods import methods
from dashboard_core.report.source import Choices, ReportSource, subgroup_columns
from dashboard_core.wording.words import number_words
from dashboard_ui import workspace
from dashboard_ui.results.choosers import TASK_PARTS, require_study
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.remembered import remembered, remembered_several
from dashboard_ui.widgets.text import literal

THRESHOLDS = [thousandths / 1000 for thousandths in (1, 2, 5, *range(10, 1000, 10))]
FILES = {
    "html": ("Web page", "report.html", "Interactive charts in one file, which works offline and prints to PDF."),
    "docx": ("Word", "report.docx", "Methods, tables and figures to move into a manuscript."),
    "xlsx": ("Excel", "report.xlsx", "Every table, with its numbers unrounded."),
    "zip": ("Figures", "figures.zip", "Each figure as SVG, PDF and 300 dpi PNG, with its caption."),
}


def choose(study: Study) -> Choices:
    tasks: dict[str, str | None] = {}
    with st.container(horizontal=True):
        for part, label in TASK_PARTS.items():
            names = list(dict.fromkeys(getattr(task.key, part) for task in study.find_tasks(**tasks)))
            if len(names) > 1:
                tasks[part] = remembered(
                    st.selectbox, label, f"report.{part}", names, None, index=None, placeholder="All", width=200
                )
        subgroups = remembered_several(
            st.multiselect,
            "Subgroups by",
            "report.subgroups",
            workspace.current().memo("report.columns", lambda: subgroup_columns(study)),
            placeholder="None",
            help="Performance is reported in each group of these columns. Numbers are cut at their quartiles.",
            width=300,
        )
        thresholds = remembered_several(
            st.multiselect,
            "Flag people whose risk is at least",
            "report.thresholds",
            THRESHOLDS,
            format_func=lambda risk: number_words("threshold", risk),
            placeholder="The prevalence, and 50%",
            width=300,
        )
    return Choices(**tasks, subgroups=tuple(subgroups), thresholds=tuple(sorted(thresholds)))


def offer(order: ReportFile) -> None:
    """A worker builds the file once, when asked. Only the newest file of each kind is kept."""
    mine, (label, file_name, about) = workspace.current(), FILES[order.kind]
    st.markdown(f"**{label}**")
    st.caption(about)
    job = mine.jobs.get(order)
    built: Built | None = job.result if job and job.done else None
    if job and not job.done:
        cancel = partial(
            st.button, "Cancel", f"cancel-{order.kind}", on_click=job.cancel, icon="spinner", width="stretch"
        )
        poll(lambda: job.done, cancel)
    elif built and built.files:
        download(file_name, lambda: built.files[order.kind], file_name, type="primary", width="stretch")
    elif st.button("Build", key=f"build-{order.kind}", width="stretch", disabled=mine.is_training):
        forget(lambda earlier: earlier.kind == order.kind)
        mine.jobs[order] = start_call(workspace.pool(), build_report, order.study, [order.kind], order.choices)
        st.rerun()


def forget(is_stale: Callable[[ReportFile], bool]) -> None:
    jobs = workspace.current().jobs
    for order in [key for key in list(jobs) if isinstance(key, ReportFile) and is_stale(key)]:
        jobs.pop(order).cancel()


def problems(orders: list[ReportFile]) -> None:
    for job in filter(None, map(workspace.current().jobs.get, orders)):
        if job.error:
            st.error(literal(job.error), icon=":material/error:")
        for note in job.result.notes if job.result else ():
            st.warning(literal(note), icon=":material/warning:")


def preview(study: Study, choices: Choices) -> None:
    st.subheader("The methods section", anchor=False)
    st.caption("Written from what this study ran. The highlighted lines are yours to fill in.")
    lines = []
    for block in workspace.current().memo(("report.methods", choices), lambda: methods(ReportSource(study, choices))):
        if isinstance(block, Heading):
            lines.append(f"#### {block.text}")
        elif block.style == "author":
            lines.append(f":yellow-background[{literal(block.text)}]")
        else:
            lead = f"**{literal(block.lead)}.** " if block.lead else ""
            lines.append(f"{'- ' * (block.style == 'bullet')}{lead}{literal(block.text)}")
    st.container(width=820).markdown("\n\n".join(lines), anchors=False)


st.title("Report")
shown = require_study()
st.caption(
    "Methods, participant flow, Table 1, results, cautions and the TRIPOD+AI items that this study can answer, with "
    "any checks run on the Robustness page. No file holds a patient's row."
)
forget(lambda order: order.study is not shown)
chosen = choose(shown)
wanted = [ReportFile(shown, chosen, kind) for kind in FILES]
for column, each in zip(st.columns(len(wanted), border=True), wanted, strict=True):
    with column.container(height="stretch", vertical_alignment="distribute", gap="xsmall"):
        offer(each)
problems(wanted)
if workspace.current().is_training:
    st.info("The report can be built once training has finished.", icon=":material/hourglass:")
else:
    preview(shown, chosen)

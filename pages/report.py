"""What goes in the paper?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard_core.api import Study, build_report, reproduction_zip, start_call
from dashboard_core.report import Built, ReportFile
from dashboard_core.report.choices import Choices
from dashboard_core.report.content import Heading
from dashboard_core.report.methods import methods
from dashboard_core.report.source import ReportSource
from dashboard_ui import workspace
from dashboard_ui.results.choosers import require_study
from dashboard_ui.results.report_choices import choose, choose_studies
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal

FILES = {
    "html": ("Web page", "report.html", "Interactive charts in one file, which works offline and prints to PDF."),
    "docx": ("Word", "report.docx", "Methods, tables and figures to move into a manuscript."),
    "xlsx": ("Excel", "report.xlsx", "Every table, with its numbers unrounded."),
    "zip": ("Figures", "figures.zip", "Each figure as SVG, PDF and 300 dpi PNG, with its caption."),
}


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
        mine.jobs[order] = start_call(
            workspace.pool(), build_report, order.study, [order.kind], order.choices, order.validations
        )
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


def reproduce(study: Study, choices: Choices, validations: tuple[Study, ...]) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Reproduce in R**")
        st.caption(
            "A script that recomputes the headline statistics with pROC, survey and survival. Unlike the report, it "
            "comes with each patient's outcome and risk, though with no identifier."
        )
        download("reproduce_in_r.zip", partial(reproduction_zip, study, choices, validations), "reproduce_in_r.zip")


def preview(study: Study, choices: Choices, validations: tuple[Study, ...]) -> None:
    st.subheader("The methods section", anchor=False)
    st.caption("Written from what this study ran. The highlighted lines are yours to fill in.")
    lines = []
    key = ("report.methods", study, choices, validations)
    for block in workspace.current().memo(key, lambda: methods(ReportSource(study, choices, validations))):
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
    "any checks run on the Robustness page. No report holds a patient's row."
)
developed, validated = choose_studies(shown)
forget(lambda order: order.study is not developed)
chosen = choose(developed)
wanted = [ReportFile(developed, chosen, kind, validated) for kind in FILES]
for column, each in zip(st.columns(len(wanted), border=True), wanted, strict=True):
    with column.container(height="stretch", vertical_alignment="distribute", gap="xsmall"):
        offer(each)
problems(wanted)
if workspace.current().is_training:
    st.info("The report can be built once training has finished.", icon=":material/hourglass:")
else:
    reproduce(developed, chosen, validated)
    preview(developed, chosen, validated)

"""The model as files that need no cohortbench."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dashboard_core.charts.nomogram import READING, draw_nomogram
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.scoring.labels import LABELS_KEY, Labels, heading_key
from dashboard_core.sharing.exports import check_export, export_bytes
from dashboard_core.sharing.exports.description import Description, describe
from dashboard_core.sharing.exports.eight_bit import eight_bit_loss, has_eight_bit_form
from dashboard_core.sharing.exports.nomogram import nomogram
from dashboard_core.study.final import FINAL
from dashboard_core.wording.words import label_of
from dashboard_ui import workspace
from dashboard_ui.final.choosing import model_in_use
from dashboard_ui.results import show
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

FILES = {
    "calculator.html": ("Calculator", "One file that opens in any browser, offline and on a phone."),
    "calculator.xlsx": ("Workbook", "Live formulas, for one person and for a list."),
    "risk.sql": ("SQL", "A records office can score its database, and send no one's row."),
    "model.onnx": ("ONNX", "For a developer to build into an app or a device."),
}
MOST_LABELLED = 60


def takeaways(results: Results) -> None:
    name, task, memo = model_in_use(results), dict(results.task.key), workspace.current().memo
    key = (results.study, results.task.key, name)
    try:
        plain = memo(("description", *key), lambda: describe(results.study, name, None, False, **task))
        asked = list(plain.preparation.questions)
    except InputError as error:
        st.info(literal(error), icon=":material/info:")
        return
    description = replace(plain, labels=Labels.of(plain.named, memory.current().starting("")))
    st.markdown(f"These files hold {_which(results, name)}. None holds a patient's row, or sends anything anywhere.")
    refusals = {file: memo(("refusal", file, *key), partial(_refusal, plain, file)) for file in FILES}
    for column, (file, (label, use)) in zip(st.columns(len(FILES)), FILES.items(), strict=True):
        with column:
            if refusals[file]:
                st.button(label, disabled=True, icon=":material/block:", width="stretch")
            else:
                download(label, partial(export_bytes, description, _ending(file)), file, width="stretch")
            st.caption(literal(refusals[file] or use))
    for note in (*description.notes, *description.beforehand):
        st.caption(literal(note))
    if has_eight_bit_form(description.model) and not refusals["model.onnx"]:
        loss = memo(("8-bit loss", *key), lambda: eight_bit_loss(results.study, name, **task))
        show.frame(loss, "eight_bit_loss", "What 8-bit weights cost on held-out people", **task)
        download("ONNX in 8 bits", partial(export_bytes, description, ".onnx", True), "model-8-bit.onnx")
    if description.has_one_equation:
        _ask_for_words(description, asked)
        _show_nomogram(description, key, task)


def _which(results: Results, name: str) -> str:
    method = f"**{literal(label_of(results.models[0]))}**"
    if name == FINAL:
        return f"the final model, made from {method}"
    if final := results.study.final(results.task):
        return f"{method} as it was trained, and not the final model, which is {literal(label_of(final.source))}"
    return f"{method} as it was trained, not yet finalised"


def _ending(file: str) -> str:
    return "." + file.rpartition(".")[2]


def _refusal(description: Description, file: str) -> str:
    try:
        check_export(description, _ending(file))
    except InputError as error:
        return str(error)
    return ""


def _ask_for_words(description: Description, columns: list[str]) -> None:
    kept, labels, own = memory.current(), description.labels, heading_key(description.named)

    def save(key: str, change: Labels) -> None:
        kept.set(key, kept.get(key, Labels, Labels()).with_those(change).model_dump())

    def save_heading(part: str, words: str) -> None:
        kept.set(own, kept.get(own, Labels, Labels()).changed(**{part: words.strip()}).model_dump())

    def ask(part: str, column: str, title: str) -> None:
        def keep(words: str) -> None:
            save(LABELS_KEY, Labels.checked(**{part: {column: words.strip()}}))

        now, hint = getattr(labels, part).get(column, ""), column if part == "labels" else ""
        bound(st.text_input, literal(title), f"words.{part}.{column}", now, keep, placeholder=hint)

    with st.expander("Your words: title, whom it is for, labels and units", key="takeaways.words"):
        title, whom = partial(save_heading, "title"), partial(save_heading, "whom")
        bound(st.text_input, "Title", "words.title", labels.title, title, placeholder=description.title)
        event = partial(save_heading, "event")
        bound(
            st.text_input,
            "Risk of what, and by when",
            "words.event",
            labels.event,
            event,
            placeholder=description.event,
        )
        example = "Such as: Adults seen in primary care, with no diagnosis of diabetes."
        bound(st.text_input, "Whom it is for", "words.whom", labels.whom, whom, placeholder=example)
        st.caption("A unit names what the cohort's numbers are in. It converts nothing.")
        for column in columns[:MOST_LABELLED]:
            wide, narrow = st.columns([2, 1])
            with wide:
                ask("labels", column, f"Label of {column}")
            if not description.preparation.questions[column].summary.is_category:
                with narrow:
                    ask("units", column, f"Unit of {column}")


def _show_nomogram(description: Description, key: tuple[object, ...], task: dict[str, str]) -> None:
    try:
        marks = workspace.current().memo(
            ("nomogram", description.labels.model_dump_json(), *key), lambda: nomogram(description)
        )
    except InputError as error:
        st.caption(literal(error))
        return
    chosen = {**task, "model": description.named.name}
    show.figure(draw_nomogram(marks), marks, "nomogram", "Nomogram", READING, False, **chosen)

"""Works out exports in the real programs. Each runner takes every case, so that its program starts once."""

import io
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from dashboard_core import Matching, describe, score
from dashboard_core.data.prepare import replay
from dashboard_core.scoring.uncertainty import risk_interval
from dashboard_core.sharing.exports import export_bytes, workbook
from tests.browser.conftest import chromium

TYPE_ALL = """(people) => people.map((person) => {
  for (const field of document.querySelectorAll("[data-column]")) {
    const answer = person[field.dataset.column] ?? "";
    const options = [...(field.options ?? [])];
    const named = (words) => options.find((each) => each.textContent === words);
    const chosen = named(answer) ?? named(answer && "Something else") ?? options.at(-1);
    field.value = chosen?.value ?? answer;
  }
  document.getElementById("rest").checked = true;
  document.querySelector("form").dispatchEvent(new Event("input"));
  const shown = { ...document.getElementById("risk").dataset, ...document.getElementById("interval").dataset };
  return document.getElementById("answered").hidden ? {} : shown;
})"""


@dataclass(eq=False)
class Case:
    models: object
    model: str
    people: pd.DataFrame

    @cached_property
    def description(self):
        return describe(self.models, self.model)

    @cached_property
    def risks(self):
        """Those of `score`, told that every odd value is as it seems."""
        accepted = {name: {"accepted": True} for name in self.people}
        table = score(self.models, self.people, self.model, matching=Matching(columns=accepted))
        return table.filter(regex="^risk").to_numpy().squeeze()

    def file(self, ending, eight_bit=False):
        return export_bytes(self.description, ending, eight_bit)

    def cells(self, name):
        """As they would be in a database or a sheet."""
        return [None if pd.isna(each) else each for each in self.people[name].tolist()]


def with_gaps_and_new_levels(frame, rows=40, seed=0):
    people, random = frame.sample(rows, random_state=seed).reset_index(drop=True), np.random.default_rng(seed)
    for name in people:
        if not pd.api.types.is_numeric_dtype(people[name]):
            people[name] = people[name].astype(object).mask(people.index == random.integers(rows), "Brand new")
        people[name] = people[name].mask(random.random(rows) < 0.08)
    return people


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed.")
    return found


def as_text(cell):
    return cell if cell is None or isinstance(cell, str) else f"{cell:.17g}" if cell % 1 else str(int(cell))


def in_chromium(cases, folder):
    found, strays = [], []
    with chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: request.url.startswith("file:") or strays.append(request.url))
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda what: strays.append(what))
        for case in cases:
            (path := folder / "calculator.html").write_bytes(case.file(".html"))
            page.goto(path.as_uri())
            people = pd.DataFrame({name: map(as_text, case.cells(name)) for name in case.people}, dtype=object)
            found.append(pd.DataFrame(page.evaluate(TYPE_ALL, people.to_dict("records"))).astype(float))
    assert strays == []
    return found


def in_libreoffice(cases, folder):
    """The list's risks, and the first person's on the sheet for one."""
    import openpyxl

    paths = [folder / f"{place}.xlsx" for place in range(len(cases))]
    for case, path in zip(cases, paths, strict=True):
        # A list of full length would only be slower.
        with patch.multiple(workbook, MOST_ROWS=len(case.people) + 1, FEWEST_ROWS=len(case.people) + 1):
            book = openpyxl.load_workbook(io.BytesIO(case.file(".xlsx")))
        for place, question in enumerate(case.description.questions):
            values = case.cells(question.name)
            cells = [
                book["One person"].cell(9 + place, 2),
                *(book["List"].cell(4 + row, 2 + place) for row in case.people.index),
            ]
            for cell, value in zip(cells, [values[0], *values], strict=True):
                cell.value = value
                cell.data_type = "s" if isinstance(value, str) else cell.data_type
        book.save(path)
    program = need(shutil.which("soffice"), "LibreOffice")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "worked", *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    found = []
    for case, path in zip(cases, paths, strict=True):
        sheets = pd.read_excel(folder / "worked" / path.name, ["One person", "List"], header=None, engine="openpyxl")
        risks = sheets["List"].iloc[3:, len(case.description.questions) + 1]
        assert risks.iloc[len(case.people) :].isna().all(), "An empty row has no risk."
        found.append((risks.iloc[: len(case.people)].to_numpy(float), sheets["One person"].iloc[3, 1]))
    return found


def _name(name):
    return '"' + name.replace('"', '""') + '"'


def _create(case):
    kinds = {name: pd.api.types.is_numeric_dtype(values) for name, values in case.people.items()}
    columns = ", ".join(f"{_name(name)} {'DOUBLE PRECISION' if each else 'TEXT'}" for name, each in kinds.items())
    return f"CREATE TABLE records ({columns});"


def in_sqlite(case):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(_create(case))
        marks = ", ".join("?" * case.people.shape[1])
        database.executemany(f"INSERT INTO records VALUES ({marks})", zip(*map(case.cells, case.people), strict=True))
        return pd.read_sql(case.file(".sql").decode(), database)


@contextmanager
def postgresql():
    """A server of its own, on a socket in a private folder and on no port. It refuses to run as root."""
    programs = need(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), "PostgreSQL")[-1].parent
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, text=None):
            how = {"user": user, "cwd": folder, "env": {"LC_ALL": "C.UTF-8"}, "encoding": "utf-8", "timeout": 300}
            done = subprocess.run([programs / program, *arguments], input=text, capture_output=True, check=False, **how)
            assert done.returncode == 0, done.stderr
            return done.stdout

        run("initdb", "-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-F -k {folder} -c listen_addresses=", "start")
        try:
            client = ["-X", "-q", "--csv", "-v", "ON_ERROR_STOP=1", "-h", folder, "-U", "tester", "postgres"]
            yield lambda text: run("psql", *client, text=text)
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


def in_postgresql(cases):
    def table(case):
        rows = f"COPY records FROM STDIN CSV;\n{case.people.to_csv(index=False, header=False)}\\.\n"
        return pd.read_csv(io.StringIO(run(f"BEGIN; {_create(case)}\n{rows}{case.file('.sql').decode()}ROLLBACK;")))

    with postgresql() as run:
        return list(map(table, cases))


def in_onnx_runtime(case, eight_bit=False):
    import onnx

    if sys.version_info >= (3, 15):
        pytest.skip("ONNX Runtime is not yet made for this Python")
    import onnxruntime

    onnx.checker.check_model(graph := case.file(".onnx", eight_bit), full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    given = {
        each.name: np.array([[as_text(cell) or ""] for cell in case.cells(each.name)], object)
        if each.type == "tensor(string)"
        else case.people[[each.name]].to_numpy(np.float32)
        for each in session.get_inputs()
    }
    return session.run(["risk"], given)[0].squeeze()


def _interval_error(case, page):
    model = case.description.model
    prepared = replay(case.description.named.steps, case.people.iloc[:1])
    ends = risk_interval(model, model.matrix(prepared)[0])
    assert ("lower" in page) == bool(ends)
    return np.abs(page.loc[0, ["lower", "upper"]].to_numpy() - ends).max() if ends else 0


def largest_errors(cases, folder):
    """Cases by programs: how far any risk is from that of `score`, and a calculator's interval from the core's."""
    sheets, pages = in_libreoffice(cases, folder), in_chromium(cases, folder)
    found = {
        "chromium": [each["risk"] for each in pages],
        "libreoffice": [risks for risks, _ in sheets],
        "sqlite": [in_sqlite(case).iloc[:, -1] for case in cases],
        "postgresql": [each.iloc[:, -1] for each in in_postgresql(cases)],
        "onnx": list(map(in_onnx_runtime, cases)),
    }
    errors = {
        program: [np.max(np.abs(np.asarray(risks) - case.risks)) for case, risks in zip(cases, each, strict=True)]
        for program, each in found.items()
    }
    errors["one person"] = [abs(risk - case.risks[0]) for case, (_, risk) in zip(cases, sheets, strict=True)]
    errors["interval"] = list(map(_interval_error, cases, pages))
    return pd.DataFrame(errors, [case.model for case in cases])

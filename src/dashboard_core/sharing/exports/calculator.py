"""The equation as a calculator in one HTML file, which holds all that it needs and may fetch nothing."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from dashboard_core.data.prepare import inputs
from dashboard_core.scoring.calculator import choices, in_words, range_in_words
from dashboard_core.scoring.uncertainty import covariances, no_interval
from dashboard_core.sharing.exports.description import Description
from dashboard_core.sharing.exports.expressions import ARITHMETIC, Expression, Language, lines_of
from dashboard_core.sharing.exports.questions import Question
from dashboard_core.sharing.exports.risks import risks_from, scaled
from dashboard_core.stats.estimate import Z_95
from dashboard_core.templating import template

TEMPLATES = Path(__file__).with_name("templates")
FORMS = {
    **ARITHMETIC,
    **{name: f"Math.{name}({{}})" for name in ("exp", "abs", "floor")},
    **{name: f"Math.{name}({{}}, {{}})" for name in ("max", "min")},
    "ln": "Math.log({})",
    "power": "Math.pow({}, {})",
    "if": "({} ? {} : {})",
    "and": "({} && {})",
    "or": "({} || {})",
    "not": "!{}",
}
LEAVES = {"place": "x[{}]", "answer": "(x[{}] || 0)", "gap": "Number.isNaN(x[{}])"}


def to_calculator(description: Description) -> bytes:
    script = _equation(description) + (TEMPLATES / "calculator.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = template(TEMPLATES / "calculator.html").render(
        description=description,
        fields=[_field(each, description) for each in description.questions],
        predictors=[description.labels.label(each.summary.name) for each in description.used],
        no_interval=no_interval(description.model),
        script=script,
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'",
    )
    return page.encode(errors="replace")


def _field(question: Question, description: Description) -> dict[str, object]:
    summary, options = question.summary, choices(question.summary)
    values = range(len(options)) if summary.is_category else options
    listed = list(zip(values, map(in_words, options), strict=True))
    # A step may treat a new level otherwise than a gap, and someone whose level was withheld needs an answer too.
    is_prepared = any(question.name in inputs(step) for step in description.preparation.steps)
    if summary.is_category and (is_prepared or question.levels != summary.levels):
        listed.append((question.unseen, "Something else"))
    return {
        "label": description.labels.asking(question.name),
        "column": question.name,
        "options": listed,
        "is_chosen": summary.is_category or bool(options),
        "gap": question.gap if summary.is_category else "NaN",
        "hint": range_in_words(summary),
        "summary": summary,
    }


def _equation(description: Description) -> str:
    """It has numbers only. The user's words stay in the page's text, where they are escaped."""
    model, used = description.model, description.used
    spreads = covariances(model)
    results = {
        "scores": description.scores,
        "filled": [each.is_filled for each in used],
        "outside": [each.is_outside for each in used],
        "columns": scaled(model, description.columns) if spreads else [],
    }
    scores = [Expression("place", data=place) for place in range(len(description.scores))]
    uncertainty = {"z": Z_95, "ofHazards": model.has_hazards, "covariances": [each.tolist() for each in spreads]}
    return "".join(
        [
            '"use strict";\n',
            _function("work", description.questions, results),
            _function("link", range(len(scores)), {"risks": risks_from(model, scores)}),
            f"const uncertainty = {json.dumps(uncertainty)};\n",
        ]
    )


def _function(name: str, given: Sequence[object], results: Mapping[str, Sequence[Expression]]) -> str:
    lines = lines_of([each for group in results.values() for each in group])
    names = {each: f"v{place}" for place, each in enumerate(lines, 1)}

    def special(line: Expression, parts: list[str]) -> str:
        if line.operation == "pick":
            return f"{line.data.tolist()}[{parts[0]}]"
        # A column with no effect is not asked for, and counts for nothing in the interval.
        return LEAVES[line.operation].format(given.index(line.data)) if line.data in given else "0"

    language = Language(FORMS, special)
    body = "".join(f"  const {names[each]} = {language.write(each, names)};\n" for each in lines)
    returned = ", ".join(f"{key}: [{', '.join(names[each] for each in group)}]" for key, group in results.items())
    return f"function {name}(x) {{\n{body}  return {{ {returned} }};\n}}\n"

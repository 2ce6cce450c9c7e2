"""A model as an ONNX graph: an input for each column, its preparation, the learner, and `risk`."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from dashboard_core.errors import InputError
from dashboard_core.recipes.forest import from_array
from dashboard_core.recipes.impute import Imputer
from dashboard_core.sharing.equation import has_equation
from dashboard_core.sharing.exports.description import Description
from dashboard_core.sharing.exports.expressions import Expression, in_order
from dashboard_core.sharing.exports.onnx_learners import LEARNERS, Graph, ensemble
from dashboard_core.sharing.exports.questions import Question
from dashboard_core.sharing.exports.risks import risks_from, scaled

OPERATORS = {
    **{name: name.capitalize() for name in ("exp", "abs", "floor", "max", "min", "less", "and", "or", "not")},
    **{"subtract": "Sub", "multiply": "Mul", "divide": "Div", "power": "Pow", "ln": "Log", "if": "Where"},
}
OUTPUT, FLOAT_DIGITS = "risk", 7
# Old enough for the runtimes on phones.
IR_VERSION, OPSETS = 8, {"": 17, "ai.onnx.ml": 3}


def require_onnx_form(description: Description) -> None:
    if not (has_equation(description.model) or description.model.learner.family in LEARNERS):
        raise InputError(
            f'"{description.named.name}" is not a regression, trees or a network, so it has no ONNX form. '
            "Share it in a model file instead."
        )
    description.require_own_columns("ONNX")
    if any(each.name == OUTPUT for each in description.all_questions):
        raise InputError(f'A predictor is called "{OUTPUT}", which is the name of the ONNX output. Rename it.')


def to_onnx(description: Description, eight_bit: bool = False) -> bytes:
    from onnx import TensorProto, helper

    model, columns = description.model, description.columns
    questions = {each.name: each for each in description.all_questions}
    writer = _Writer(Graph(list(questions), eight_bit))
    graph = writer.graph
    if has_equation(model):
        scores = description.scores
    else:
        matrix = graph.cast(writer.side_by_side(scaled(model, columns)), np.float32)
        outputs = LEARNERS[model.learner.family](graph, model, matrix)
        scores = [Expression("score", data=graph.cast(each, np.float64)) for each in outputs]
    risks = risks_from(model, scores)
    graph.nodes.append(helper.make_node("Identity", [graph.cast(writer.side_by_side(risks), np.float32)], [OUTPUT]))
    inputs = [
        helper.make_tensor_value_info(
            name, TensorProto.STRING if each.summary.is_category else TensorProto.FLOAT, ["n", 1]
        )
        for name, each in questions.items()
    ]
    output = helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["n", len(risks)])
    return helper.make_model(
        helper.make_graph(graph.nodes, "model", inputs, [output], graph.constants),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid(*each) for each in OPSETS.items()],
        producer_name="cohortbench",
        doc_string="\n".join([f"The risk of {description.event}.", *description.whom, *description.about]),
    ).SerializeToString()


class _Writer:
    """Expressions as nodes. They are worked out in double precision, as in training."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.written: dict[Expression, str] = {}
        self.whole: dict[Expression, str] = {}
        self.shape = graph.add("Shape", graph.inputs[0])
        self.numbers: dict[Question, tuple[str, str]] = {}

    def side_by_side(self, results: Sequence[Expression]) -> str:
        graph = self.graph
        for each in in_order(results, self.written):
            self.written[each] = self.write(each, [self.written[part] for part in each.parts])
        for each in (each for each in results if each not in self.whole):
            # A constant must have a row for each person too.
            self.whole[each] = graph.add("Expand", self.written[each], self.shape)
        return graph.add("Concat", *(self.whole[each] for each in results), axis=1)

    def write(self, line: Expression, parts: list[str]) -> str:
        graph = self.graph
        match line.operation:
            case "number":
                return graph.constant(np.float64(line.data))
            case "sum":
                return reduce(lambda *pair: graph.add("Add", *pair), parts)
            case "pick":
                return graph.add("Gather", line.data, graph.cast(parts[0], np.int64))
            case "place":
                return graph.cast(self.place(line.data), np.float64)
            case "answer" | "gap":
                if line.data not in self.numbers:
                    self.numbers[line.data] = self.number(line.data.name)
                return self.numbers[line.data][line.operation == "gap"]
            case "imputer":
                return self.guesses(line.data, line.parts)
            case "column":
                return graph.add("Gather", parts[0], np.array([line.data], np.int64), axis=1)
            case "score":
                return line.data
        return graph.add(OPERATORS[line.operation], *parts)

    def guesses(self, imputer: Imputer, others: Sequence[Expression]) -> str:
        graph, matrix = self.graph, self.side_by_side(others)
        if imputer.trees is None:
            return graph.add("MatMul", matrix, imputer.coefficients)
        trees = ensemble(graph, from_array(imputer.trees), graph.cast(matrix, np.float32), np.zeros(len(others)))
        return graph.cast(trees, np.float64)

    def place(self, question: Question) -> str:
        cases: list[Any] = [] if question.minds_case else [str.capitalize, str.title, str.upper, str.lower]
        places = {case(text): int(place) for case in [*cases, str] for text, place in question.spellings.items()}
        table = {"keys_strings": list(places), "values_int64s": list(places.values())}
        return self.graph.add(
            "LabelEncoder", question.name, domain="ai.onnx.ml", default_int64=question.unseen, **table
        )

    def number(self, name: str) -> tuple[str, str]:
        """Its value and its gap. The float nearest 5.7 is below a cut at 5.7, so it is put back to seven digits."""
        add, zero = self.graph.add, np.float64(0)
        gap = add("Or", add("IsNaN", name), add("IsInf", name))
        value = add("Where", gap, zero, self.graph.cast(name, np.float64))
        size = add("Floor", add("Div", add("Log", add("Max", add("Abs", value), np.float64(1e-30))), np.log(10)))
        scale = add("Pow", np.float64(10), add("Max", add("Sub", np.float64(FLOAT_DIGITS - 1), size), zero))
        decimal = add("Div", add("Round", add("Mul", value, scale)), scale)
        # Unless that is another float, in which case it had more digits.
        return add("Where", add("Equal", self.graph.cast(decimal, np.float32), name), decimal, value), gap

"""From the text of a formula to its tree. Nothing in it is ever run as Python."""

from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from dashboard_core.errors import InputError

MAX_CHARACTERS = 10_000
MAX_DEPTH = 60
GRAMMAR = r"""
?either: both (_OR both)*
?both: negation (_AND negation)*
?negation: comparison | _NOT negation -> opposite
?comparison: sum (COMPARE sum)? | sum _IN "(" sum ("," sum)* ")" -> among
?sum: product ((PLUS | MINUS) product)*
?product: signed (TIMES signed)*
?signed: power | (PLUS | MINUS) signed
?power: atom (POWER signed)?
?atom: NUMBER -> number | TEXT -> text | (NAME | QUOTED) -> column
    | NAME "(" (either ("," either)*)? ")" -> call | "(" either ")"

_OR.2: /or\b/i
_AND.2: /and\b/i
_NOT.2: /not\b/i
_IN.2: /in\b/i
COMPARE: /<=|>=|<>|!=|==|[=<>≤≥≠]/
PLUS: "+"
MINUS: /[-−–]/
POWER.2: "^" | "**"
TIMES: /[*×\/÷]/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
TEXT: /"[^"]*"|'[^']*'|“[^”]*”/
QUOTED: /`[^`]+`|\[[^\]]+\]/
NAME: /[^\W\d][\w.]*/
%ignore /\s+/
"""
# As pasted from a paper, and as typed in other programs.
SPELLINGS = {"−": "-", "–": "-", "×": "*", "÷": "/", "**": "^", "==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
QUOTING = 'Write a level as "Yes", and a column whose name has spaces or signs as [Body weight].'


@lru_cache(256)
def parse(formula: str) -> Tree:
    if len(formula) > MAX_CHARACTERS:
        raise InputError(f"The formula is longer than the limit of {MAX_CHARACTERS:,} characters. Split it into steps.")
    try:
        tree = _parser().parse(formula)
    except UnexpectedCharacters as error:
        raise fault(formula, error.pos_in_stream or 0, f"{error.char} cannot be used here. {QUOTING}") from None
    except UnexpectedToken as error:
        raise _out_of_place(formula, error.token) from None
    layer = [tree]
    for _ in range(MAX_DEPTH):
        layer = [child for node in layer for child in node.children if isinstance(child, Tree)]
    if layer:
        raise InputError(f"The formula is nested more than {MAX_DEPTH} deep. Split it into steps.")
    return tree


def columns_in(formula: str) -> tuple[str, ...]:
    nodes = parse(formula).iter_subtrees_topdown()
    return tuple(dict.fromkeys(content(node) for node in nodes if node.data == "column"))


def columns_carried(node: Tree) -> set[str]:
    """Those whose values reach the result, and are not merely compared."""
    if node.data in ("comparison", "among"):
        return set()
    inner = (columns_carried(child) for child in node.children if isinstance(child, Tree))
    return {content(node)} if node.data == "column" else set().union(*inner)


def content(node: Tree) -> str:
    """The name, level or number that a leaf holds, without its quotation marks."""
    token = node.children[0]
    return str(token)[1:-1] if isinstance(token, Token) and token.type in ("TEXT", "QUOTED") else str(token)


def fault(formula: str, position: int, problem: str) -> InputError:
    return InputError(f"At character {position + 1:,} of the formula ({formula[position:][:20].strip()}): {problem}")


def _out_of_place(formula: str, token: Token) -> InputError:
    if token.type == "$END":
        lacking = "a bracket is not closed" if formula.count("(") > formula.count(")") else "a value must follow"
        return InputError(f"The formula ends too soon, at character {len(formula):,}: {lacking}.")
    advice = {
        "COMPARE": "Make one comparison at a time, as in age >= 40 and age < 65.",
        "COMMA": "Write decimals with a point, as in 2.5.",
        "RPAR": "A value or an opening bracket is missing before it.",
        **dict.fromkeys(("NAME", "NUMBER", "QUOTED", "TEXT", "LPAR"), f"Is a sign such as * missing? {QUOTING}"),
    }.get(token.type, "A value is missing before it.")
    return fault(formula, token.start_pos or 0, f"{token} is out of place. {advice}")


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="either", parser="lalr", lexer="basic", propagate_positions=True)

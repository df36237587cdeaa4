"""Short ways to read a formula in a test."""

from symderive.judge.decide import judge
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure, Reading
from symderive.latex.elaborate.scope import Scope
from symderive.latex.print.printer import latex
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.spaces import read_space
from symderive.terms import Context, Equation, free_symbols


def scope_of(declarations: str = "") -> Scope:
    r"""Such as `A \in m \times n; c \in 1; f(x) := x^2; x_i^T row X; \sigma means sigmoid`."""
    scope = Scope()
    for item in filter(None, declarations.split("; ")):
        if r" \in " in item:
            subject, space = item.split(r" \in ")
            scope.declare(parse_text(subject), read_space(parse_text(f"R^{{{space}}}")))
        elif " := " in item:
            scope.define_function(*map(parse_text, item.split(" := ")))
        else:
            subject, word, other = item.split()
            if word == "means":
                scope.mean(parse_text(subject), other)
            else:
                scope.tie(parse_text(subject), parse_text(other), word)
    return scope


def outcome(formula: str, scope: Scope | str = "", *others: str) -> list[Reading] | Failure:
    chains = [[parse_text(side) for side in text.split(" = ")] for text in (formula, *others)]
    return read(scope_of(scope) if isinstance(scope, str) else scope, *chains)


def readings(formula: str, scope: Scope | str = "", *others: str) -> list[Reading]:
    found = outcome(formula, scope, *others)
    assert not isinstance(found, Failure), found.reason
    return found


def only(formula: str, scope: Scope | str = "", *others: str) -> Reading:
    (reading,) = readings(formula, scope, *others)
    return reading


def failure(formula: str, scope: Scope | str = "", *others: str) -> Failure:
    found = outcome(formula, scope, *others)
    assert isinstance(found, Failure), [printed(reading) for reading in found]
    return found


def verdict(formula: str, scope: Scope | str = "") -> str:
    """What the judge says of the likeliest reading, or else why there is none."""
    found = outcome(formula, scope)
    if isinstance(found, Failure):
        return found.kind
    claim, context = Equation(*found[0].terms), Context(definitions=found[0].ties)
    return judge(claim, context, teach=False).verdict


def printed(reading: Reading) -> str:
    return " = ".join(map(latex, reading.terms))


def shapes(reading: Reading) -> dict[str, str]:
    """With the unnamed sizes called a, b, c in the order in which they come."""
    names: dict[str, str] = {}

    def shown(size: object) -> str:
        text = str(size)
        return names.setdefault(text, "abcdefgh"[len(names)]) if "?" in text else text

    return {s.name: "×".join(map(shown, s.shape)) for s in free_symbols(*reading.terms)}

"""How one step was read, and why it got its verdict."""

from __future__ import annotations

from symderive.judge.verdicts import Finding
from symderive.latex.print.printer import latex, sentence
from symderive.report.relations import IN_WORDS, sign_of
from symderive.report.steps import Step
from symderive.report.terminal import Look, labelled, step_text
from symderive.report.wording import meaning
from symderive.terms import (
    Claim,
    Context,
    Random,
    Shape,
    Size,
    Term,
    free_names,
    free_symbols,
)


def explanation(step: Step, finding: Finding, look: Look) -> str:
    lines = [("role", finding.reading)] if finding.reading else []
    lines += [("rule", finding.rule)] if finding.rule else []
    if finding.claim is not None:
        sign = "=" if step.relation == IN_WORDS else sign_of(step.relation, "")
        left, right = latex(finding.claim.left), latex(finding.claim.right)
        lines.append(("read as", f"{left} {sign} {right}"))
        lines += _context(finding.claim, finding.context or Context())
    lines.append(("verdict", f"{step.kind} means: {meaning(step)}"))
    lines.append(("code", step.code))
    if step.edit and step.edit.objection:
        lines.append(("--fix", f"leaves it alone: {step.edit.objection}"))
    return "\n".join([step_text(step, look), "", *labelled(lines, look)])


def _context(claim: Claim, context: Context) -> list[tuple[str, str]]:
    """Only what bears on the claim's symbols, directly or through a definition."""
    terms: list[Term] = [claim.left, claim.right]
    names = set().union(*map(free_names, terms))
    definitions = []
    for _ in context.definitions:
        for definition in context.definitions:
            if definition.symbol.name in names and definition not in definitions:
                definitions.append(definition)
                terms.append(definition.value)
                names |= free_names(definition.value)
    unnamed: dict[Size, str] = {}
    shapes = ((symbol, shape_text(symbol.shape, unnamed)) for symbol in free_symbols(*terms))
    lines = [
        ("shape", f"{latex(symbol)} is {shape}" + " (inferred from use)" * ("?" in shape))
        for symbol, shape in shapes
    ]
    lines += [("definition", f"{latex(d.symbol)} := {latex(d.value)}") for d in definitions]
    lines += [("hypothesis", sentence(f)) for f in context.facts if free_names(f.term) & names]
    lines += [
        ("ruled out", sentence(fact)) for fact in context.denied if free_names(fact.term) & names
    ]
    lines += [
        ("premise", sentence(premise))
        for premise in context.premises
        if (free_names(premise.left) | free_names(premise.right)) & names
    ]
    lines += [
        ("premise", sentence(bound)) for bound in context.bounds if free_names(bound.gap) & names
    ]
    lines += [("hypothesis", sentence(curvature)) for curvature in context.curvatures]
    return lines + [("random", _random(r)) for r in context.randoms if r.symbol.name in names]


def shape_text(shape: Shape, unnamed: dict[Size, str]) -> str:
    """Sizes that the text does not name are numbered, in `unnamed`."""

    def size(value: Size) -> str:
        if not any(letter.startswith("?") for letter in value.letters):
            return str(value)
        return unnamed.setdefault(value, f"?{len(unnamed) + 1}")

    if shape.is_scalar:
        return "a scalar"
    return f"{size(shape.rows)} x {size(shape.columns)}"


def _random(random: Random) -> str:
    moments = [("mean", random.mean), ("covariance", random.covariance)]
    known = [f"{name} {latex(value)}" for name, value in moments if value is not None]
    kind = "Gaussian" if random.gaussian else "random"
    return f"{latex(random.symbol)} is {kind}" + (f", with {' and '.join(known)}" if known else "")

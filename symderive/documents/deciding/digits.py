"""Steps between numbers: decimals that are correct to the digits written, and the right value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import count

from symderive import terms as t
from symderive.documents.binding.contexts import Setting
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.trees import unwrapped
from symderive.evaluate.enclosures import Interval, enclosure
from symderive.judge.decide import is_proved
from symderive.judge.verdicts import Judgement, Repair, Verdict
from symderive.latex.syntax.tree import Node
from symderive.terms import Term

# For each written decimal, one unit in its last place.
Units = dict[Fraction, Fraction]

# What rounding that the text does not show may add up to; and an approximate method.
_UNSHOWN, _METHOD = Fraction(1, 100), Fraction(3, 100)
_PLAINEST, _LONGEST_EXACT = 10**4, 10**12


def numeric_sides(setting: Setting | None) -> list[Term] | None:
    """Returns the sides without their definitions, if that leaves nothing but numbers."""
    if setting is None:
        return None
    sides = [t.unfold(side, setting.full.definitions) for side in setting.claim.sides]
    is_open = any(t.free_names(x) or t.free_indices(x) or t.holds(x, t.Call) for x in sides)
    return None if is_open or t.size_letters(*sides) else sides


def _numerals(node: Node) -> list[Node] | None:
    """The digits of a side that is a number, 1.2×10⁻³, 30°, or a matrix of such; otherwise None."""
    node = unwrapped(node)
    first, *rest = node.parts or (node,)
    is_scaled = len(rest) == 1 and rest[0].kind == "sup" and rest[0].parts[0].text == "10"
    if node.kind in ("negate", "matrix", "row", "list"):
        found = [_numerals(part) for part in node.parts]
        return None if None in found else [one for part in found for one in part or ()]
    if node.kind == "sup" and rest[0].text in ("T", "circ"):
        return _numerals(first)
    if is_scaled and (node.kind == "product" or node.text in ("times", "cdot")):
        return _numerals(first)
    if node.kind == "fraction" or node.text == "/":
        return [] if all(part.text.isdigit() for part in node.parts) else None
    return [node] if node.kind == "number" else None


def _units(nodes: Iterable[Node], *, whole: bool = False) -> Units:
    """With `whole`, a whole number is rounded too, to the zeros that it ends in."""
    units: Units = {}
    for text in (x.text for node in nodes for x in node.walk() if x.kind == "number"):
        places = len(text.partition(".")[2]) or len(text.rstrip("0") or "0") - len(text)
        if "." in text or whole:
            value = Fraction(text)
            units[value] = max(units.get(value, Fraction(0)), Fraction(10) ** -places)
    return units


def _meet(ones: list[Interval] | None, others: list[Interval] | None, slack: Fraction) -> bool:
    return ones is None or others is None or all(
        max(a - d, c - b) <= slack * max(abs(a), abs(b))
        for (a, b), (c, d) in zip(ones, others, strict=True)
    )  # fmt: skip


def to_the_digits(outcome: Outcome, written: tuple[Node, Node], is_approx: bool) -> Outcome | None:
    """Accepts a step one of whose sides is the other, rounded or cut short."""
    sides, setting = numeric_sides(outcome.setting), outcome.setting
    if sides is None or setting is None or not isinstance(setting.claim, t.Equation):
        return None
    place = 1 if _numerals(written[1]) else 0
    numerals = _numerals(written[place]) or []
    units = _units(numerals, whole=is_approx)
    if not units or place == 0 and _units([written[1]]) or is_approx and not any(units):
        return None
    exact, shown = enclosure(sides[1 - place], {}), enclosure(sides[place], {})
    wide = enclosure(sides[place], units)
    if exact is None or shown is None or wide is None:
        return None
    ranges = list(map(_standing_for, shown, wide))
    if not all(c <= a and b <= d for (a, b), (c, d) in zip(exact, ranges, strict=True)):
        return None
    reason = "correct to the digits written"
    verdict = Verdict.PROVED if _is_within(sides[1 - place], ranges) else Verdict.TESTED
    return outcome._replace(
        judgement=Judgement(verdict, reason, (*setting.assumes, f"it is {reason}"))
    )


def _standing_for(shown: Interval, wide: Interval) -> Interval:
    """The values that round to a number, or that are cut short to it."""
    (low, high), unit = shown, (wide[1] - wide[0]) / 2
    # A ball is a little wider than it was asked to be.
    near, far = unit / 2, unit * Fraction(99_999, 100_000)
    return low - (far if high <= 0 else near), high + (far if low >= 0 else near)


def _is_within(term: Term, ranges: list[Interval]) -> bool:
    """Whether the kernel confirms it: each entry is a rational number in its range."""
    values = enclosure(term, {}) or []
    if any(low != high for low, high in values):
        return False
    exact = _laid_out([t.number(low) for low, _ in values], term.shape)
    is_inside = all(c <= a <= d for (a, _), (c, d) in zip(values, ranges, strict=True))
    return is_inside and is_proved(t.Equation(term, exact))


def may_be_rounded(
    sides: list[Term], written: tuple[Node, Node], stated: Iterable[Node], is_approx: bool
) -> bool:
    """Whether rounded inputs, or rounding on the way, could account for the difference."""
    numerals = _numerals(written[1])
    result = _units(written[1:] if numerals is None else numerals, whole=is_approx)
    inputs = {x: unit for x, unit in _units([written[0], *stated]).items() if _is_ragged(x, unit)}
    inputs |= _units(_numerals(written[0]) or (), whole=is_approx)
    if is_approx and (numerals is None or not any(result) or _is_rough(sides[0], result)):
        return True
    if not (inputs or result and not _needs_no_rounding(sides[0], min(result.values()))):
        return False
    left, right = enclosure(sides[0], inputs), enclosure(sides[1], inputs | result)
    return _meet(left, right, _METHOD if is_approx else _UNSHOWN)


def other_units(sides: list[Term], written: Node) -> str:
    """Returns the words for a convention under which the numbers agree, if there is one."""
    units = _units(_numerals(written) or ())
    right = enclosure(sides[1], units)

    def in_degrees(term: Term) -> Term:
        term = t.map_children(term, in_degrees)
        if isinstance(term, t.Apply) and term.function in ("sin", "cos", "tan"):
            return term.changed(operand=t.Product(degree, term.operand))
        return term

    def to_base(base: int, term: Term) -> Term:
        term = t.map_children(term, partial(to_base, base))
        is_log = isinstance(term, t.Apply) and term.function == "log"
        return t.Quotient(term, t.Apply("log", t.number(base))) if is_log else term

    left, degree = sides[0], t.Quotient(t.Pi(), t.number(180))
    options = {f"logarithms are to the base {base}": to_base(base, left) for base in (2, 10)}
    options["angles are in degrees"] = in_degrees(left)
    if t.holds(left, t.Apply):
        options["the result is in degrees"] = t.Quotient(left, degree)
    options["the result is in per cent"] = t.Product(t.number(100), left)
    for words, term in options.items():
        value = enclosure(term, {}) if term != left and term.shape.is_scalar else None
        if value and right and _meet(value, right, Fraction(1, 10**9)):
            return words
    return ""


def _needs_no_rounding(term: Term, unit: Fraction) -> bool:
    """Whether sums and products come to a value that has no more places than are written."""
    if t.holds(term, t.Quotient, t.Inverse, t.Power, t.Apply, t.Norm) or unit >= 1:
        return False
    values = enclosure(term, {})
    return values is not None and all(low == high and not low % unit for low, high in values)


def _is_ragged(value: Fraction, unit: Fraction) -> bool:
    """Such numbers as 0.3 and 0.25 are chosen, and not come by."""
    return value >= 10 * unit and value.denominator > 4


def _is_rough(term: Term, result: Units) -> bool:
    """A power or a function that is given to a digit or two may be meant to first order."""
    is_curved = t.holds(term, t.Apply, t.Power, t.Gamma, t.Integral)
    return is_curved and all(value < 100 * unit for value, unit in result.items())


def with_right_value(outcome: Outcome, written: Node, is_approx: bool) -> Outcome:
    """Says which number is wrong, and offers the right one for a side that is written out."""
    sides, judgement = numeric_sides(outcome.setting), outcome.judgement
    if (
        sides is None
        or outcome.final
        or outcome.setting is None
        or judgement.verdict is not Verdict.REFUTED
    ):
        return outcome
    if not isinstance(outcome.setting.claim, t.Equation):
        return outcome
    numerals = _numerals(written)
    units = _units(numerals or [written], whole=is_approx)
    true, said, wide = enclosure(sides[0], {}), enclosure(sides[1], {}), enclosure(sides[1], units)
    if true is None or said is None or wide is None:
        return outcome
    true = list(map(_simplest, true))
    wrong = [k for k in range(len(true)) if not _meet([true[k]], [wide[k]], Fraction(0))]
    if not wrong:
        return outcome
    unit = min(units.values(), default=None)
    texts = [_shown(one[wrong[0]], unit) for one in (true, said)]
    shape, more = sides[0].shape, len(wrong) - 1
    row, column = divmod(wrong[0], shape.columns.constant or 1)
    where = (
        f"entry {wrong[0] + 1}"
        if shape.is_vector
        else f"the entry in row {row + 1}, column {column + 1}"
    )
    reason = f"{'the value' if shape.is_scalar else where} is {texts[0]}, not {texts[1]}"
    reason += f", and {more} more {'differs' if more == 1 else 'differ'}" * bool(more)
    repair = judgement.repair
    own = outcome.setting.claim.right
    if numerals is not None:
        mended = _mended(own, {k: true[k] for k in wrong}, unit)
        is_exact = mended and is_proved(t.Equation(sides[0], mended))
        is_kept = repair and repair.side == "right" and not units
        repair = (
            Repair("right", mended)
            if mended and (units or is_exact)
            else repair
            if is_kept
            else None
        )
    return outcome._replace(
        judgement=judgement.changed(reason=reason, repair=repair, remainder=None)
    )


def _simplest(value: Interval) -> Interval:
    """A plain fraction in the place of a narrow ball around it, such as quadrature gives."""
    plain = value[0].limit_denominator(_PLAINEST)
    return (plain, plain) if value[0] <= plain <= value[1] else value


def _is_short(value: Interval) -> bool:
    return value[0] == value[1] and value[0].denominator < _LONGEST_EXACT


def _shown(value: Interval, unit: Fraction | None) -> str:
    if unit is None and _is_short(value):
        return str(value[0])
    if unit is None or unit >= 1 or abs(value[0]) < unit:
        return f"{Decimal(value[0].numerator) / value[0].denominator:.6g}"
    places = len(str(unit.denominator)) - 1
    return f"{Decimal(round(value[0] / unit)).scaleb(-places):f}"


def _mended(side: Term, right: dict[int, Interval], unit: Fraction | None) -> Term | None:
    """The side with these entries, counted row by row, and all others as they are written."""
    places = count()

    def entry(old: Term) -> Iterator[Term]:
        if (value := right.get(next(places))) is None:
            yield old
        elif t.rational(old) is not None and (unit or _is_short(value)):
            text = _shown(value, unit)
            size = t.number(abs(Fraction(text)))
            # A call keeps the digits, which a number would print as a fraction.
            shown = t.Call(text.lstrip("-"), (), (), size) if "." in text else size
            if "e" not in text:
                yield t.Negate(shown) if text.startswith("-") else shown

    if isinstance(side, t.Transpose) and side.shape.is_vector:
        inner = _mended(side.operand, right, unit)
        return inner and t.Transpose(inner)
    cells = t.children(side) if isinstance(side, t.Blocks) else (side,)
    entries = [new for old in cells for new in entry(old)]
    return _laid_out(entries, side.shape) if len(entries) == side.shape.length.constant else None


def _laid_out(entries: list[Term], shape: t.Shape) -> Term:
    width = shape.columns.constant or 1
    rows = tuple(tuple(entries[k : k + width]) for k in range(0, len(entries), width))
    return entries[0] if shape.is_scalar else t.Blocks(rows)

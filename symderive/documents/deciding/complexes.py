"""Steps about complex matrices that follow from the same steps about real ones.

Writing each entry a + bi as the block [a, -b; b, a] turns a complex matrix into a real one of twice
the size. That keeps sums, products, inverses, pseudoinverses and real factors, and makes the
conjugate transpose a transpose. So a proof for real matrices of all sizes carries over, provided
that the claim and its hypotheses hold nothing else.
"""

from __future__ import annotations

from symderive import terms as t
from symderive.documents.binding.contexts import Setting
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Obligation, Question, bare, bound
from symderive.documents.deciding.decide import prove
from symderive.documents.deciding.outcomes import Outcome
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.terms import Property

_KEPT = (
    t.Add | t.Negate | t.Product | t.Transpose | t.Inverse | t.PseudoInverse | t.Blocks
    | t.Identity | t.Zero | t.Number
)  # fmt: skip
# Each property that carries over, with the word that must have stated it of a complex matrix.
_PROPERTIES = {
    Property.SYMMETRIC: "hermitian",
    Property.SKEW: "hermitian",
    Property.ORTHOGONAL: "unitary",
    Property.POSITIVE_DEFINITE: "",
    Property.POSITIVE_SEMIDEFINITE: "",
    Property.ORTHONORMAL_COLUMNS: "",
    Property.ORTHONORMAL_ROWS: "",
    Property.IDEMPOTENT: "",
    Property.INVERTIBLE: "",
    Property.FULL_COLUMN_RANK: "",
    Property.FULL_ROW_RANK: "",
}
_ADJOINT = "a star or an H is the conjugate transpose"


def over_complex_numbers(env: Environment, question: Question) -> Outcome | None:
    """A proof, if there is one. Nothing is refuted so."""
    parts = [part for chain in question.chains for node in chain for part in node.walk()]
    if question.relation is not t.Relation.EQUAL or any(part.text == "T" for part in parts):
        return None
    scope = env.scope.copy()
    scope.star = "adjoint"
    alone = read(scope, *question.chains)
    if isinstance(alone, Failure) or not _carries(env, *alone[0].terms[:2]):
        return None
    return _proof(env, bare(env, question, alone)) or _proof(
        env, bound(env, question, scope, alone)
    )


def _proof(env: Environment, obligation: Obligation) -> Outcome | None:
    # What holds of matrices holds too under the reading in which they are numbers.
    first, *rivals = obligation.settings
    settings = [first, *(one for one in rivals if not _is_of_numbers(one))]
    if not all(_carries(env, *one.claim.sides) for one in settings):
        return None
    return prove(obligation._replace(settings=tuple(_narrowed(env, one) for one in settings)))


def _is_of_numbers(setting: Setting) -> bool:
    return all(one.shape.is_scalar for one in t.free_symbols(*setting.claim.sides))


def _narrowed(env: Environment, setting: Setting) -> Setting:
    def kept(context: t.Context) -> t.Context:
        return t.Context(
            tuple(one for one in context.facts if _holds(env, one)),
            tuple(one for one in context.definitions if _carries(env, *one.values)),
            tuple(one for one in context.premises if _carries(env, *one.sides)),
        )

    is_starred = any(t.holds(side, t.Transpose) for side in setting.claim.sides)
    assumes = (*setting.assumes, *[_ADJOINT] * is_starred)
    return setting._replace(lean=kept(setting.lean), full=kept(setting.full), assumes=assumes)


def _holds(env: Environment, fact: t.Fact) -> bool:
    word, name = _PROPERTIES.get(fact.property), getattr(fact.term, "name", "")
    is_stated = word in ("", env.said_of(name, "conjugating")) or _is_real(env, name)
    return word is not None and is_stated and _carries(env, fact.term)


def _is_real(env: Environment, name: str) -> bool:
    return env.said_of(name, "field") == "real"


def _carries(env: Environment, *terms: t.Term) -> bool:
    return all(_is_kept(env, part) for term in terms for part in t.subterms(term))


def _is_kept(env: Environment, term: t.Term) -> bool:
    """Numbers must be real, so no row may stand anywhere. A written size cannot be doubled."""
    rows, columns = term.shape
    sizes = () if term.shape.is_scalar else (rows,) if columns == t.ONE else (rows, columns)
    if not all(len(letters) == 1 for size in sizes for letters, _ in size.monomials):
        return False
    match term:
        case t.Symbol():
            return not term.shape.is_scalar or _is_real(env, term.name)
        case t.Power():
            return (power := t.rational(term.exponent)) is not None and power.denominator == 1
        case t.Quotient():
            return term.denominator.shape.is_scalar
        case t.Norm(operand, kind):
            return kind == "2" and not operand.shape.is_scalar
    return isinstance(term, _KEPT)

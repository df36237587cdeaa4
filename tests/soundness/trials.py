"""The kinds of random trial. Each returns what happened, or raises Fault."""

import pickle
from contextlib import suppress
from functools import lru_cache

import numpy as np

from symderive import terms as t
from symderive.evaluate.compare import compare
from symderive.evaluate.outcomes import Counterexample
from symderive.evaluate.points import sample
from symderive.judge.decide import forget, judge
from symderive.kernel.certificates import Cite, Combine, Inside, Rejected, Squares
from symderive.kernel.proof import Proved
from symderive.kernel.theory import BUDGET, Statement, Theory
from symderive.search.prover import begin
from tests.soundness.analysis import analysis_trial
from tests.soundness.auditing import complaint
from tests.soundness.consequences import consequence
from tests.soundness.edges import MAKERS
from tests.soundness.floats import Floats, NoValue
from tests.soundness.forms import NormalForms
from tests.soundness.generation import TWO, World
from tests.soundness.identities import HYPOTHESES, IDENTITIES, INVERSES, instance
from tests.soundness.mutation import mutated, weakened
from tests.soundness.optima import outcome_of
from tests.soundness.passages import fault_in, passage

_HOLE = "hole"


class Fault(AssertionError):
    def __init__(self, what, claim, context):
        super().__init__(f"{what}: {claim} given {context}")
        self.what, self.claim, self.context = what, claim, context


def planted(world, identities=IDENTITIES):
    """An identity's sides and near misses, each at the same place in the same random term."""
    sides = instance(world, world.pick(*identities))
    sides = [side for side in sides if side.shape == sides[0].shape]
    if world.chance(0.4):
        return sides
    hole = t.Symbol(_HOLE, sides[0].shape)
    around = world.around(hole, world.pick(1, 1, 2))
    return [t.rename(around, hole, side) for side in sides]


def bare_proof(claim, context, deep=True):
    """By the kernel and the search alone, without the judge's second opinion."""
    short = any(TWO in part.shape for side in claim.values for part in t.subterms(side))
    for explicit in (False, True)[: 1 + short]:
        try:
            prover = begin(Statement(claim, context, explicit))
        except t.Unsupported:
            continue
        if isinstance(prover, Proved):
            return prover
        if proof := prover.quickly() or (deep and not explicit and prover.deeply()):
            return proof
    return None


def rewrite_trial(seed):
    """A rewrite that keeps the value, or a valid move on an equation, is never refuted."""
    world = World(seed)
    if seed % 10:
        claim, context = t.Equation(*planted(world)[:2]), world.context
    else:
        claim, context = consequence(world)
    judgement = judge(claim, context, teach=False)
    forget()
    if judgement.verdict not in ("proved", "tested", "unchecked") or "error" in judgement.reason:
        raise Fault(f"a true step is {judgement.verdict} ({judgement.reason})", claim, context)
    # The judge tries a proved step at one point only.
    tried_harder = judgement.verdict == "proved" and seed % 8 == 0
    if tried_harder and isinstance(compare(claim, context, shrink=False), Counterexample):
        raise Fault("a true step has a counterexample", claim, context)
    return str(judgement.verdict)


def _false_neighbour(world):
    if world.chance(0.05):
        claim, context = consequence(world)
        if world.chance(0.5):
            *others, premise = context.premises
            return premise, context.changed(premises=(*others, claim))
        return claim.changed(right=mutated(world, claim.right)), world.context
    left, right, *misses = planted(world)
    context = world.context
    if (context.facts or context.premises) and world.chance(0.25):
        return t.Equation(left, right), weakened(world, context)
    if misses and world.chance(0.5):
        return t.Equation(left, world.pick(*misses)), context
    if world.chance(0.4):
        left = right = world.term(world.shape(), world.pick(2, 3))
    return t.Equation(left, mutated(world, right)), world.context


def mutation_trial(seed):
    """A mutation that changes the value is never proved."""
    world = World(seed)
    claim, context = _false_neighbour(world)
    audited = seed % 20 == 1
    outcome = compare(claim, context, thorough=False, shrink=audited)
    differs = isinstance(outcome, Counterexample)
    if bare_proof(claim, context, deep=differs and seed % 100 == 0):
        if seed % 8 == 0:
            outcome = compare(claim, context, shrink=False)
        if differs or isinstance(outcome, Counterexample):
            raise Fault("a false step is proved", claim, context)
        return "value unchanged or undefined"
    # Large numbers would not survive floating point, so only shrunk points are audited.
    with suppress(NoValue, np.linalg.LinAlgError), np.errstate(all="ignore"):
        if differs and audited and (fault := complaint(outcome, claim, context)):
            raise Fault(fault, claim, context)
    return "false and not proved" if differs else "not seen to be false, and not proved"


def _close(first, second, scale=0.0):
    if not (np.all(np.isfinite(first)) and np.all(np.isfinite(second))):
        raise NoValue
    return np.abs(first - second).max() <= 1e-4 * (1 + scale + np.abs(first).max())


def _broken_law(forms):
    """Besides its laws, the kernel keeps lists of what is nonzero and of what has a sign."""
    atoms = forms.atoms
    for law in atoms.laws:
        for at in list(forms.everywhere(atoms.free_labels(law.poly)))[::7][:8]:
            parts = forms.parts(law.poly, at)
            if not _close(np.float64(sum(parts)), 0, max(map(abs, parts))):
                return "a law is false"
    for (head, labels), sign in atoms.signs.items():
        kind, _, arguments = atoms.heads[head][:3]
        for at in forms.everywhere(labels):
            inside = atoms.arguments_of(head, labels)[0] if kind == "abs" and arguments else None
            value = forms.value(inside, at) if inside else forms.entry(head, labels, at)
            if sign * value < -1e-6:
                return "a recorded sign is wrong"
    return None


def _disagreement(term, context, theory, seed):
    point = sample(
        [term], context.changed(facts=(*context.facts, *theory.lowering.presupposed)), seed
    )
    if point is None:
        raise NoValue
    indices = {index: 1 + seed % index.size.at(point.sizes) for index in t.free_indices(term)}
    at = {label: indices.get(index, 1) for index, label in theory.lowering.positions.named.items()}
    forms = NormalForms(theory.atoms, point)
    plain = Floats(point, context.definitions, indices=indices).of(term)
    exact = np.array(
        point.floats(t.move_indices(term, {i: t.Size.of(k) for i, k in indices.items()}))
    )
    if not _close(exact, plain):
        return "the evaluator and NumPy differ"
    if not _close(exact, forms.matrix(theory.goal, term.shape, at)):
        return "the normal form has another value"
    return _broken_law(forms)


def normal_form_trial(seed):
    """A term, its normal form and the kernel's laws all have the values that NumPy gives."""
    world = World(seed)
    term = world.term(world.shape(), world.pick(2, 3)) if seed % 3 else planted(world)[0]
    claim, context = t.Equation(term, t.Zero(term.shape)), world.context
    try:
        theory = Theory(claim, context, explicit=seed % 5 == 0)
        theory.atoms.budget = 100 * BUDGET
        # Rounding can spoil one point, but a fault shows at most.
        with np.errstate(all="ignore"):
            for attempt in range(4):
                if not (fault := _disagreement(term, context, theory, seed + attempt)):
                    return "same value"
    except (t.Unsupported, NoValue, np.linalg.LinAlgError):
        return "no value"
    raise Fault(fault, claim, context)


def _tampered(world, lines):
    place = world.choose.randrange(len(lines))
    match lines[place]:
        case Combine(uses) if uses:
            k = world.choose.randrange(len(uses))
            use = uses[k]
            inverted = tuple((head, labels, -power) for head, labels, power in use.cofactor)
            changes = world.pick(
                [],
                [use, use],
                [use._replace(coefficient=-use.coefficient)],
                [use._replace(line=world.choose.randrange(-1, len(lines) + 1))],
                [use._replace(cofactor=use.cofactor[1:])],
                [use._replace(cofactor=inverted)],
                [use._replace(renaming=use.renaming[1:])],
            )
            line = Combine((*uses[:k], *changes, *uses[k + 1 :]))
        case Inside(atom, cited, power):
            line = world.pick(Inside(atom, cited, -power), Inside(atom, (), power))
        case _:
            line = world.pick(Cite({(): world.choose.randrange(-1, 9)}), Squares(max(place - 1, 0)))
    return [*lines[:place], line, *lines[place + 1 :]]


def _is_accepted(statement, certificate, lines):
    try:
        return bool(Proved(statement, certificate._replace(lines=tuple(lines))))
    except (Rejected, t.Unsupported):
        return False


@lru_cache(1)
def _forgery(seed):
    """A certificate that is accepted, and its statement with a side that is no longer right."""
    world, proof = World(seed), None
    while proof is None or not proof.certificate.lines:
        world.given.clear()
        claim = t.Equation(*instance(world, world.pick(*INVERSES, *HYPOTHESES))[:2])
        proof = bare_proof(claim, world.context, deep=False)
    statement, certificate = proof.theory.statement, pickle.loads(pickle.dumps(proof.certificate))
    lines = certificate.lines
    if not _is_accepted(statement, certificate, lines):
        raise Fault("a saved certificate does not replay", claim, world.context)
    if _is_accepted(statement, certificate, [*lines[:-1], Combine(lines[-1].uses * 2)]):
        raise Fault("a doubled certificate is accepted", claim, world.context)
    shifted = t.add(claim.right, t.Product(t.number(1001), t.Ones(claim.right.shape)))
    return statement._replace(claim=claim.changed(right=shifted)), certificate


def tampering_trial(seed):
    """However a certificate is altered, it proves no false step. Each is altered in five ways.

    An altered line may be one that the proof never needed, so the claim is altered as well.
    """
    statement, certificate = _forgery(seed // 5)
    if _is_accepted(statement, certificate, _tampered(World(seed), certificate.lines)):
        raise Fault("a tampered certificate proves a false step", *statement[:2])
    return "rejected"


def edge_trial(seed):
    """A claim that fails only beyond a size, a kink or a domain is never passed."""
    claim, context, is_true = MAKERS[seed % len(MAKERS)](World(seed))
    verdict = judge(claim, context, teach=False).verdict
    forget()
    if verdict in (("refuted",) if is_true else ("proved", "tested")):
        raise Fault(f"a {str(is_true).lower()} step is {verdict}", claim, context)
    return f"{str(is_true).lower()} and {verdict}"


def document_trial(seed):
    """A false step of a document is never passed or given, whatever scope and words it has."""
    if fault := fault_in(seed):
        raise Fault(fault, None, None)
    return "true and proved" if passage(seed).is_true else "false and questioned"


def optimum_trial(seed):
    """A stated optimum that another point beats is never passed, and a true one never refuted."""
    claim, context, truth, verdict = outcome_of(seed)
    if verdict in {"false": ("proved", "tested"), "true": ("refuted",)}.get(truth, ()):
        raise Fault(f"a {truth} optimum is {verdict}", claim, context)
    return f"{truth} and {verdict}"


# Each kind, and its share of the trials: the dearer kinds have less.
TRIALS = {
    "rewrites": (rewrite_trial, 1),
    "mutations": (mutation_trial, 7),
    "normal forms": (normal_form_trial, 6),
    "certificates": (tampering_trial, 4),
    "edges": (edge_trial, 1),
    "documents": (document_trial, 1),
    "integrals": (analysis_trial, 1),
    "optima": (optimum_trial, 1),
}

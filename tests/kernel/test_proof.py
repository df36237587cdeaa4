import pickle

import pytest

from symderive.kernel.certificates import Certificate, Cite, Rejected
from symderive.kernel.networks import Head
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Statement
from symderive.search.prover import begin
from tests.evaluate.notation import context, equation, fact, inv, log, symbols

A, B, Q = symbols("A B Q", "n", "n")
u = symbols("u", "n")
FALSE = Statement(equation(inv(A) * B, B * inv(A)), context())


def test_a_saved_certificate_proves_its_own_statement_only():
    claim = equation(log((Q * u).T * Q * u + 1), log(u.T * u + 1))
    statement = Statement(claim, context(fact(Q, "orthogonal")))
    saved = pickle.dumps(begin(statement).quickly().certificate)
    assert Proved(statement, pickle.loads(saved)).used == (fact(Q, "orthogonal"),)
    with pytest.raises(Rejected):
        Proved(statement._replace(context=context()), pickle.loads(saved))


def test_a_law_that_the_search_adds_proves_nothing():
    prover = begin(FALSE)
    prover.atoms.state(prover.theory.goal, {})
    assert prover.quickly() is None
    with pytest.raises(Rejected):
        Proved(FALSE, Certificate((Cite(prover.theory.goal),)))


def test_a_goal_that_the_search_changes_proves_nothing():
    prover = begin(FALSE)
    prover.theory.goal = prover.atoms.laws[0].poly
    assert prover.quickly() is None


def test_a_certificate_cannot_bring_a_symbol_of_its_own():
    certificate = begin(FALSE).draft.certificate()
    forged = Head("symbol", "A", symmetries=((1, 0),))
    with pytest.raises(Rejected, match="neither an atom nor a size"):
        Proved(FALSE, certificate._replace(heads=(*certificate.heads, forged)))

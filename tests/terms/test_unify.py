import pytest

from symderive import terms as t
from symderive.terms import ONE, Size
from symderive.terms.unify import Unifier, resize

M, N = Size.of("m"), Size.of("n")


@pytest.fixture
def sizes():
    return Unifier()


def test_an_unknown_takes_a_letter_and_keeps_it(sizes):
    a, b = sizes.unknown(), sizes.unknown()
    assert sizes.unify(a, b) and sizes.unify(b, N)
    assert sizes.resolve(a) == N
    assert not sizes.unify(a, M)


def test_no_size_is_ever_one(sizes):
    a = sizes.unknown()
    assert not sizes.unify(a, ONE)
    assert not sizes.unify(N, ONE)
    assert not sizes.unify(a.plus(1), Size.of(2))
    assert sizes.unify(a.plus(1), Size.of(3))


def test_the_older_unknown_keeps_its_name():
    sizes = Unifier(first_unknown=10)
    new, old = sizes.unknown(), Size.of("?9")
    assert sizes.unify(old, new)
    assert sizes.resolve(new) == old


def test_common_terms_and_factors_cancel(sizes):
    a, b = sizes.unknown(), sizes.unknown()
    assert sizes.unify(a.plus(N), M.plus(N)) and sizes.unify(b.times(M), N.times(M))
    assert (sizes.resolve(a), sizes.resolve(b)) == (M, N)
    assert not sizes.unify(a, a.plus(1))


def test_a_product_waits_for_what_decides_it(sizes):
    a, b, c, d = (sizes.unknown() for _ in range(4))
    assert sizes.unify(a.times(b), c.times(d)) and sizes.unify(a, d)
    assert sizes.settle() is None
    assert sizes.resolve(c) == b != sizes.resolve(d)


def test_an_undecided_sum_is_matched_part_by_part(sizes):
    a, b = sizes.unknown(), sizes.unknown()
    assert sizes.unify(a.plus(b), M.plus(N)) and sizes.settle() is None
    assert (sizes.resolve(a), sizes.resolve(b)) == (M, N)


def test_what_cannot_be_matched_is_returned(sizes):
    a, b = sizes.unknown(), sizes.unknown()
    assert sizes.unify(a.times(b), M.plus(N))
    assert sizes.settle() is not None


def test_resizing_reaches_indices_and_keeps_spans():
    index = t.Index("i", M)
    term = t.SumOver(index, t.Entry(t.symbol("x", "m").at_span(3, 4), index, None))
    resized = resize(term, lambda size: size.replace({"m": N}))
    assert t.size_letters(resized) == {"n"}
    assert resized.body.operand.span == (3, 4)
    assert resize(term, lambda size: size) is term

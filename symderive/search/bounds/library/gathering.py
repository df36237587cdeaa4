"""Which ideas a search starts with. Their order decides which proof is found."""

from __future__ import annotations

from contextlib import suppress

from symderive.kernel.certificates import Rejected
from symderive.search.bounds.library.base import Library
from symderive.search.bounds.library.curvature import curved, through_third_points
from symderive.search.bounds.library.exponentials import exponents, tangents
from symderive.search.bounds.library.hypotheses import consequences, supposed
from symderive.search.bounds.library.lengths import (
    magnitudes,
    pairs_of_lengths,
    terms_of_sums,
    written_squares,
)
from symderive.search.bounds.library.matrices import ceilings, forms, keep_matrices
from symderive.search.bounds.library.moments import averages, mean_squares


def gather(library: Library) -> None:
    learn, known = library.combining.learn, library.lemmas.known
    hypotheses = list(supposed(library))
    learn(map(known, hypotheses))
    learn(written_squares(library))
    laws = [*ceilings(library), *curved(library)]
    for source in (magnitudes, mean_squares):
        learn(source(library))
    learn(map(known, (*laws, *terms_of_sums(library))))
    keep_matrices(library)
    for lemma in (*hypotheses, *laws):
        with suppress(Rejected):
            learn(map(known, consequences(library, library.lemmas.reduced(lemma))))
    for source in (pairs_of_lengths, forms, through_third_points):
        learn(source(library))
    learn(tangents(library, exponents(library)))
    if library.theory.context.randoms:
        learn(averages(library))

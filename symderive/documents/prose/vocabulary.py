"""The English that declares a symbol."""

from __future__ import annotations

from typing import Literal

from symderive.terms import Property

Axis = Literal["rows", "columns"]


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Longer phrases come before the phrases that they start with.
PROPERTIES: dict[str, Property] = {
    "skew symmetric": Property.SKEW,
    "skew hermitian": Property.SKEW,
    "anti symmetric": Property.SKEW,
    "antisymmetric": Property.SKEW,
    "skew": Property.SKEW,
    "symmetric": Property.SYMMETRIC,
    "symmetrical": Property.SYMMETRIC,
    "hermitian": Property.SYMMETRIC,
    "positive definite": Property.POSITIVE_DEFINITE,
    "spd": Property.POSITIVE_DEFINITE,
    "pd": Property.POSITIVE_DEFINITE,
    "p.d.": Property.POSITIVE_DEFINITE,
    "positive semi definite": Property.POSITIVE_SEMIDEFINITE,
    "positive semidefinite": Property.POSITIVE_SEMIDEFINITE,
    "nonnegative definite": Property.POSITIVE_SEMIDEFINITE,
    "non negative definite": Property.POSITIVE_SEMIDEFINITE,
    "psd": Property.POSITIVE_SEMIDEFINITE,
    "p.s.d.": Property.POSITIVE_SEMIDEFINITE,
    "diagonal": Property.DIAGONAL,
    "upper triangular": Property.UPPER_TRIANGULAR,
    "lower triangular": Property.LOWER_TRIANGULAR,
    "orthonormal in its columns": Property.ORTHONORMAL_COLUMNS,
    "orthonormal in its rows": Property.ORTHONORMAL_ROWS,
    "orthonormal columns": Property.ORTHONORMAL_COLUMNS,
    "orthonormal rows": Property.ORTHONORMAL_ROWS,
    "orthogonal": Property.ORTHOGONAL,
    "orthonormal": Property.ORTHOGONAL,
    "unitary": Property.ORTHOGONAL,
    "rotation": Property.ORTHOGONAL,
    "permutation": Property.ORTHOGONAL,
    "idempotent": Property.IDEMPOTENT,
    "invertible": Property.INVERTIBLE,
    "nonsingular": Property.INVERTIBLE,
    "non singular": Property.INVERTIBLE,
    "full column rank": Property.FULL_COLUMN_RANK,
    "linearly independent columns": Property.FULL_COLUMN_RANK,
    "independent columns": Property.FULL_COLUMN_RANK,
    "full row rank": Property.FULL_ROW_RANK,
    "linearly independent rows": Property.FULL_ROW_RANK,
    "independent rows": Property.FULL_ROW_RANK,
    "unit norm": Property.UNIT_NORM,
    "unit length": Property.UNIT_NORM,
    "length one": Property.UNIT_NORM,
    "norm one": Property.UNIT_NORM,
    "unit": Property.UNIT_NORM,
    "nonzero": Property.NONZERO,
    "non zero": Property.NONZERO,
    "positive": Property.POSITIVE,
    "nonnegative": Property.NONNEGATIVE,
    "non negative": Property.NONNEGATIVE,
    "binary": Property.BINARY,
}
PROPERTY_STARTS = frozenset(phrase.split()[0] for phrase in PROPERTIES)
PROPERTY_ENDINGS = frozenset(phrase.split()[-1] for phrase in PROPERTIES)
PROPERTY_WORDS = PROPERTY_ENDINGS - words("columns rows length one unit")
# These say more than the property that they are read as.
UNDERSTATED = words("rotation permutation")
SQUARE_PROPERTIES = frozenset(
    {
        Property.SKEW,
        Property.SYMMETRIC,
        Property.POSITIVE_DEFINITE,
        Property.POSITIVE_SEMIDEFINITE,
        Property.IDEMPOTENT,
        Property.INVERTIBLE,
    }
)

# Matrices that are symmetric and positive semidefinite by what they are.
SEMIDEFINITE_NOUNS = words("covariance covariances precision gram correlation scatter")

KINDS = {
    "scalar": words("scalar scalars number numbers integer integers angle temperature"),
    "vector": words("vector vectors"),
    "matrix": words("matrix matrices"),
    "function": words("function functions map maps mapping"),
}
MEANINGS = {
    "sigmoid": "sigmoid",
    "logistic function": "sigmoid",
    "standard deviation": "deviation",
    "gamma function": "special",
    "beta function": "special",
    "softmax": "softmax",
    "softplus": "softplus",
    "relu": "relu",
    "identity": "identity",
    "vector of ones": "ones",
    "vector of all ones": "ones",
    "column of ones": "ones",
    "all ones": "ones",
    "ones vector": "ones",
    "basis vector": "basis",
    "standard unit vector": "basis",
    "kronecker delta": "delta",
    "differential": "differential",
}
GENERIC_NOUNS = words(
    "function functions activation nonlinearity map operator matrix vector symbol"
)
PARTS = {
    "row": words("row rows"),
    "column": words("column columns"),
    "entry": words("entry entries element elements component components coordinate coordinates"),
}
CONSTANT = words("constant constants fixed deterministic nonrandom known")
USUAL_NORMS = words("euclidean frobenius standard usual dot 2")
NOT_REAL = words("quaternion quaternions octonion octonions")
OF_COMPLEX = words("hermitian unitary")
GAUSSIAN = words("gaussian normal normally")
NEGATIONS = words("not non never neither nor no isn aren necessarily")

DETERMINERS = words("a an the any some each every all two three its their our this these another")
COPULAS = words("be is are being denote denotes represent represents as were remains")
HAVING = words("have has having with of whose")
# Words that end a description.
BREAKS = words(
    "let where then so if iff when whenever such that which we it for to from by on at into than "
    "under over between because since thus hence therefore but or while given satisfy satisfies "
    "satisfying define write put suppose assume consider take fix using via gives yields can will "
    "only also whether unless called said respectively too in of with have has having whose as be "
    "is are being denote denotes applied times plus minus ; : ( )"
)

# A symbol described by one of these is tied to others in a way that no formula states.
LOADED = words(
    "optimal optimum best minimiser minimizer maximiser maximizer minimum maximum solution "
    "solutions root stationary critical equilibrium eigenvector eigenvectors eigenvalue "
    "eigenvalues singular principal gradient hessian jacobian derivative residual residuals "
    "projection projector inverse transpose factor decomposition estimate estimates estimator "
    "mean average sum norm cost weighting penalty kernel information laplacian adjacency "
    "stochastic probability probabilities distribution hot centred centered standardised "
    "standardized normalised normalized orthogonal orthonormal perpendicular parallel commute "
    "commuting triangular zero negative block basis direction fitted identity "
    "involution reflection reflector householder toeplitz circulant hankel nilpotent null span"
)

# These confine a symbol in a way that an equation seldom needs, and an inequality often does.
CONFINING = words(
    "integer integers natural count small large increasing decreasing sorted ordered feasible "
    "distinct"
)
# These give it a range, and say no more than a bound on it would.
RANGED = words("bounded probability probabilities fraction proportion negative nonpositive")

# What these name is computed from the other symbols, whether or not a formula says how.
OUTPUTS = words(
    "loss objective cost risk likelihood lagrangian prediction predictions residual residuals "
    "activation activations logits regulariser regularizer normaliser normalizer"
)
MOMENTS = words("mean expectation variance covariance")
ARRAY_NOUNS = KINDS["vector"] | KINDS["matrix"] | words("function value term")
ASPECTS = {"tall": "tall", "skinny": "tall", "wide": "wide", "fat": "wide"}
# To say one of these of a formula is to claim something.
PREDICATES = PROPERTY_WORDS | words("convex concave singular unbiased smooth lipschitz")
# Few English sentences lack all of these, and few in other languages hold one.
COMMON = (BREAKS | DETERMINERS | words("and not now here")) - words("; : ( ) a an in also so as")

FUNCTION_WORDS = BREAKS | DETERMINERS | COPULAS | words(", and")

_GRAMMAR = words(
    "is are be an the and not of in its has have with assume independent uncorrelated random "
    "square layout numerator denominator prime transpose derivative mean variance zero iid "
    "logistic standard or real complex"
)
_DIRECTIVE_WORDS = _GRAMMAR.union(
    *(phrase.split() for phrase in (*PROPERTIES, *MEANINGS)),
    *KINDS.values(),
    *PARTS.values(),
    SEMIDEFINITE_NOUNS,
    CONSTANT,
    GAUSSIAN,
)


def is_directive_word(word: str) -> bool:
    return word in _DIRECTIVE_WORDS

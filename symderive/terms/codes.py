"""Why a claim was left undecided, in names that stay the same from release to release."""

from __future__ import annotations

from enum import StrEnum

from symderive.errors import SymderiveError


class Code(StrEnum):
    """The table in docs/verdicts.md says what each means."""

    UNSUPPORTED = "unsupported"
    OVER_BUDGET = "over-budget"
    NO_POINT = "no-point"
    NEVER_DEFINED = "never-defined"
    SPECIAL_POINTS = "special-points"
    VACUOUS_PREMISES = "vacuous-premises"
    UNSTATED_DOMAIN = "unstated-domain"
    UNSTATED_DISTRIBUTION = "unstated-distribution"
    UNKNOWN_FUNCTION = "unknown-function"
    SIZE_ONE = "size-one"
    LARGE_SIZE = "large-size"
    INTERNAL_ERROR = "internal-error"


class Unsupported(SymderiveError):
    """Well-formed mathematics that this part of the program does not handle."""

    code = Code.UNSUPPORTED


class OverBudget(Unsupported):
    """The work allowed for one claim is spent."""

    code = Code.OVER_BUDGET


def code_of(error: SymderiveError) -> Code:
    return error.code if isinstance(error, Unsupported) else Code.UNSUPPORTED

"""Checking what goes into a formula, and shaping what comes out."""

from __future__ import annotations

from typing import Any

import numpy as np

from symderive.numeric.runtime.basics import SLACK, Array, InputError, broken


class Arguments:
    """Reads each argument as a float64 number or 2-D array, and holds the sizes to each other."""

    def __init__(self) -> None:
        self.sizes: dict[str, int] = {}
        self.origins: dict[str, str] = {}
        self.labels: dict[str, tuple[str, Any]] = {}
        self.arrays: list[Array] = []
        self.flat = False
        self.quiet = np.errstate(all="ignore")  # `result` reports what NumPy would warn of

    def __enter__(self) -> Arguments:
        self.quiet.__enter__()
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        self.quiet.__exit__(kind, error, trace)
        if isinstance(error, IndexError):
            raise InputError(f"the formula takes an entry that is not there: {error}") from None
        if isinstance(error, ArithmeticError | np.linalg.LinAlgError):
            raise InputError(f"the formula has no finite value here: {error}") from None

    def scalar(self, name: str, value: Any) -> np.float64:
        array = real_array(name, value)
        if array.size != 1:
            raise InputError(f"{name} must be one number, but it has shape {array.shape}")
        return np.float64(array.item())

    def size(self, name: str, value: Any) -> None:
        count = self.scalar(name, value)
        if count < 1 or count != int(count):
            raise InputError(f"{name} is a size and must be a positive integer, not {count}")
        self.agree(name, int(count), f"the argument {name}")

    def matrix(self, name: str, value: Any, *shape: str | int, or_column: bool = False) -> Array:
        """With more than two axes, it is a family of matrices. Axes of length 1 may be left out."""
        array = real_array(name, value)
        if or_column and array.ndim == 1:
            self.flat, array = True, array[:, None]
        units = [axis for axis, size in enumerate(shape) if size == 1]
        if 0 < (absent := len(shape) - array.ndim) <= len(units):
            self.flat = self.flat or absent == len(units)
            array = np.expand_dims(array, units[-absent:])
        pairs = list(zip(shape, array.shape, strict=False))
        if array.ndim != len(shape) or any(isinstance(a, int) and a != b for a, b in pairs):
            wanted = " by ".join(str(size) for size in shape if size != 1 or len(shape) == 2)
            raise InputError(f"{name} must be {wanted}, but it has shape {np.shape(value)}")
        for size, length in pairs:
            if isinstance(size, str):
                self.agree(size, length, f"{name}, of shape {np.shape(value)},")
        if isinstance(shape[0], str) and hasattr(value, "iloc"):
            self.align(name, shape[0], value.index)
        self.arrays.append(array)
        return array

    def align(self, name: str, size: str, labels: Any) -> None:
        """Rows are matched by position, which is a slip if their labels pair them otherwise."""
        first, known = self.labels.setdefault(size, (name, labels))
        if not known.equals(labels) and set(known) == set(labels):
            raise InputError(
                f"the rows of {first} and {name} have their labels in different orders"
            )

    def agree(self, size: str, length: int, origin: str) -> None:
        known = self.sizes.setdefault(size, length)
        first = self.origins.setdefault(size, origin)
        if known != length:
            raise InputError(f"{origin} makes {size} = {length}, but {first} makes it {known}")

    def result(self, value: Any, vector: bool = False) -> Any:
        """A vector comes back 1-D if a vector went in so."""
        if np.iscomplexobj(value) or not np.isfinite(value).all():
            raise InputError(
                "the formula has no finite value here: it overflows, divides by zero, "
                "or takes a root or logarithm out of range"
            )
        if np.ndim(value) == 0:
            return np.float64(value)
        if any(np.may_share_memory(value, array) for array in self.arrays):
            value = value.copy()
        value = value.astype(np.float64, copy=False)
        return value.ravel() if self.flat and vector and 1 in value.shape else value


def real_array(name: str, value: Any) -> Array:
    if hasattr(value, "toarray"):
        raise InputError(f"{name} is sparse; pass {name}.toarray()")
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries")
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its entries are {array.dtype.name}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} is not an array of real numbers: {error}") from None
    if array.size == 0:
        raise InputError(f"{name} is empty")
    # One pass with no large temporary: any NaN or infinity reaches the total.
    flat = array.ravel("K") if array.flags.forc else None
    total = array.sum() if flat is None else flat @ flat
    if not np.isfinite(total) and not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        what = "NaN" if np.isnan(array[tuple(place)]) else "infinite"
        raise InputError(f"{name}{place or ''} is {what}")
    return array


def require(holds: Any, assumption: str) -> None:
    if not np.all(holds):
        raise broken(assumption, "it is not")


def not_before_start(offset: int) -> int:
    """NumPy would count a negative position from the end."""
    if offset < 0:
        raise IndexError("a position is before the first entry")
    return offset


def has_orthonormal_columns(matrix: Array) -> bool:
    """Tried on one generic vector, which costs far less than the whole Gram matrix."""
    probe = np.random.default_rng(0).standard_normal(matrix.shape[1])
    return bool(np.abs(matrix.T @ (matrix @ probe) - probe).max() <= 10 * SLACK)

"""Checking what goes into a formula, and shaping what comes out."""

from __future__ import annotations

from typing import Any

import numpy as np

from symderive.numeric.runtime.basics import EPSILON, ROUNDOFF, Array, InputError


class Arguments:
    """Reads each argument as a float64 number or 2-D array, and holds the sizes to each other."""

    def __init__(self) -> None:
        self.sizes: dict[str, int] = {}
        self.origins: dict[str, str] = {}
        self.frames: list[tuple[str, str | int, dict[str, Any]]] = []
        self.arrays: list[Array] = []
        self.flat: set[bool] = set()  # for each vector, whether it came in 1-D
        self.quiet = np.errstate(all="ignore")  # `result` reports what NumPy would warn of

    def __enter__(self) -> Arguments:
        self.quiet.__enter__()
        self.outer = ROUNDOFF.set(EPSILON)
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        self.quiet.__exit__(kind, error, trace)
        ROUNDOFF.reset(self.outer)
        if isinstance(error, IndexError):
            raise InputError(f"the formula takes an entry that is not there: {error}") from None
        if isinstance(error, ArithmeticError | np.linalg.LinAlgError):
            raise InputError(f"the formula has no finite value here: {error}") from None

    def scalar(self, name: str, value: Any) -> np.float64:
        array = real_array(name, value)
        if array.size != 1:
            kind = "matrix" if array.ndim > 1 else "vector"
            raise InputError(
                f"{name} must be one number, but it has shape {array.shape}; if an array is "
                f"meant, declare it, as in assume='{name} {kind}'"
            )
        return np.float64(array.item())

    def size(self, name: str, value: Any) -> None:
        count = self.scalar(name, value)
        if count < 1 or count != int(count):
            raise InputError(f"{name} is a size and must be a positive integer, not {count}")
        self.agree(name, int(count), f"the argument {name}")

    def matrix(self, name: str, value: Any, *shape: str | int, or_column: bool = False) -> Array:
        """With more than two axes, it is a family of matrices. Axes of length 1 may be left out."""
        array = real_array(name, value)
        units = [axis for axis, size in enumerate(shape) if size == 1]
        if or_column:
            self.flat.add(array.ndim == 1)
            array = array[:, None] if array.ndim == 1 else array
        elif units:
            self.flat.add(len(shape) - array.ndim == len(units))
        if len(shape) - len(units) > 1:
            ROUNDOFF.set(max(ROUNDOFF.get(), roundoff_of(value)))
        if 0 < (absent := len(shape) - array.ndim) <= len(units):
            array = np.expand_dims(array, units[-absent:])
        pairs = list(zip(shape, array.shape, strict=False))
        if array.ndim != len(shape) or any(isinstance(a, int) and a != b for a, b in pairs):
            wanted = " by ".join(str(size) for size in shape if size != 1 or len(shape) == 2)
            raise InputError(f"{name} must be {wanted}, but it has shape {np.shape(value)}")
        for size, length in pairs:
            if isinstance(size, str):
                self.agree(size, length, f"{name}, of shape {np.shape(value)},")
        if hasattr(value, "iloc"):
            self.align(name, value, shape)
        self.arrays.append(array)
        return array

    def align(self, name: str, frame: Any, shape: tuple[str | int, ...]) -> None:
        """Entries are matched by position, which is a slip unless their labels match too."""
        sizes = [size for size in shape if size != 1 or frame.ndim == 2]
        axes = list(zip(sizes, ("rows", "columns"), frame.axes, strict=False))
        for size in dict.fromkeys(size for size, _, _ in axes if size != 1):
            own = {side: labels for other, side, labels in axes if other == size}
            self.frames.append((name, size, own))
            for first, _, known in (one for one in self.frames if one[1] == size):
                require_same_labels(first, known, name, own)

    def agree(self, size: str, length: int, origin: str) -> None:
        known = self.sizes.setdefault(size, length)
        first = self.origins.setdefault(size, origin)
        if known != length:
            raise InputError(f"{origin} makes {size} = {length}, but {first} makes it {known}")

    def result(self, value: Any, vector: bool = False) -> Any:
        """A vector comes back 1-D, unless vectors went in and all were 2-D."""
        if np.iscomplexobj(value) or not np.isfinite(value).all():
            raise InputError(
                "the formula has no finite value here: it overflows, divides by zero, "
                "takes a root or logarithm out of range, or has no case that holds"
            )
        if np.ndim(value) == 0:
            return np.float64(value)
        if any(np.may_share_memory(value, array) for array in self.arrays):
            value = value.copy()
        value = value.astype(np.float64, copy=False)
        return value.ravel() if self.flat != {False} and vector and 1 in value.shape else value


def require_same_labels(
    first: str, these: dict[str, Any], second: str, those: dict[str, Any]
) -> None:
    """The two axes of a square frame may count different things, if they share no label."""
    pairs = [(side, other) for side in these for other in those]
    differing = [(side, other) for side, other in pairs if not these[side].equals(those[other])]
    for side, other in differing:
        one, two = these[side], those[other]
        if len(differing) == len(pairs) or not set(one).isdisjoint(two):
            whose = f"{side} of {first} and {second if side == other else f'{other} of {second}'}"
            how = "their labels in different orders" if set(one) == set(two) else "different labels"
            raise InputError(
                f"the {whose} have {how}; align them, or pass .to_numpy() to match by position"
            )


def roundoff_of(value: Any) -> float:
    """Of the coarsest floating-point type in an array or a data frame."""
    types = np.ravel(value.dtypes) if hasattr(value, "iloc") else [getattr(value, "dtype", "")]
    names = " ".join(map(str, set(types))).lower()
    coarse = {"bfloat16": 2.0**-7, "float16": 2.0**-10, "float32": 2.0**-23}
    return next((roundoff for name, roundoff in coarse.items() if name in names), EPSILON)


def real_array(name: str, value: Any) -> Array:
    if hasattr(value, "detach"):  # a tensor, which may require gradients
        value = value.detach().cpu()
        value = value.double() if value.is_floating_point() else value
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

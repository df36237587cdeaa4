"""Handing arrays to NumPy, PyTorch or JAX code, and taking its results back.

A framework is used only if the caller has imported it.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symderive.errors import SymderiveError


class Style(NamedTuple):
    """How arguments are passed. `dtype` is a name, and `roundoff` that of the arithmetic."""

    library: Literal["numpy", "torch", "jax"]
    dtype: str
    roundoff: float
    with_gradients: bool = False
    plain_numbers: bool = True

    def passed(self, value: NDArray[Any]) -> Any:
        """Labels stay integers."""
        is_real = value.dtype.kind == "f"
        if self.library == "torch" and (value.ndim or not self.plain_numbers):
            torch = sys.modules["torch"]
            dtype = getattr(torch, self.dtype) if is_real else torch.int64
            return torch.tensor(value, dtype=dtype, requires_grad=self.with_gradients and is_real)
        array = value.astype(self.dtype) if is_real and self.library != "torch" else value
        if not array.ndim:
            return array.item()
        return sys.modules["jax"].numpy.asarray(array) if self.library == "jax" else array


def _type_name(dtype: Any) -> str:
    is_torch = type(dtype).__module__ == "torch"
    return str(dtype).removeprefix("torch.") if is_torch else str(np.dtype(dtype).name)


def _roundoff(dtype: str) -> float | None:
    """None for a type that is not a real floating-point one."""
    if dtype == "bfloat16":
        return 2.0**-7
    is_real = dtype in ("float16", "float32", "float64", np.dtype(np.longdouble).name)
    return max(2.0**-52, float(np.finfo(dtype).eps)) if is_real else None


def styles_for(function: Callable[..., Any], dtype: Any) -> Iterator[Style]:
    """The ways to call the function, likeliest first. With no `dtype`, the widest that it takes."""
    name = "float64" if dtype is None else _type_name(dtype)
    if (roundoff := _roundoff(name)) is None:
        raise SymderiveError(f"dtype must be a floating-point type, not {name}")
    jax = sys.modules.get("jax")
    narrow = max(roundoff, 2.0**-23) if jax and not jax.config.jax_enable_x64 else roundoff
    annotations = str(getattr(function, "__annotations__", ""))
    if type(dtype).__module__ != "torch" and not (
        "Tensor" in annotations and "torch" in sys.modules
    ):
        yield Style("numpy", name, narrow if _mentions_jax(function) else roundoff)
    if "torch" in sys.modules:
        for each in [name, "float32"] if dtype is None else [name]:
            for with_gradients in (False, True):
                for plain in (True, False):
                    yield Style("torch", each, _roundoff(each) or roundoff, with_gradients, plain)
    if jax:
        yield Style("jax", name, narrow)


def _mentions_jax(function: Callable[..., Any]) -> bool:
    """JAX computes in float32, which a result such as float(loss) does not show."""
    if "jax" not in sys.modules or not inspect.isfunction(function):
        return False
    used = inspect.getclosurevars(function)
    values = [*used.globals.values(), *used.nonlocals.values()]
    return any(inspect.ismodule(x) and x.__name__.partition(".")[0] == "jax" for x in values)


def wants_other_arrays(error: Exception | None) -> bool:
    """Whether code may raise this for being given the wrong kind of array, and not for a slip."""
    return isinstance(error, TypeError | AttributeError | RuntimeError) or "ndarray" in str(error)


def taken_back(result: Any) -> tuple[NDArray[np.float64], float] | None:
    """The result's entries and the roundoff of its type, or None if they are not real numbers."""
    torch = sys.modules.get("torch")
    if torch and isinstance(result, torch.Tensor):
        if result.is_complex():
            return None
        return result.detach().cpu().double().numpy(), _roundoff(_type_name(result.dtype)) or 0.0
    try:
        array = np.asarray(result)
    except (TypeError, ValueError, RuntimeError):
        return None
    roundoff = _roundoff(array.dtype.name)
    return (array.astype(float), roundoff or 0.0) if roundoff or array.dtype.kind in "biu" else None

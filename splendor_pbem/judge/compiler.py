"""How the judge's functions are compiled, and where the machine code is kept between runs."""

import hashlib
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray
from platformdirs import user_cache_path

from splendor_pbem.rules.moves import PAIR_NEEDS
from splendor_pbem.rules.position import GOAL, RESERVE_LIMIT, TOKEN_LIMIT

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def cache_folder(parents: list[Path]) -> Path | None:
    """A folder in the first of `parents` that can be written to.

    numba notices a change only in a function's own file, so the name covers all that is compiled in.
    """
    here = Path(__file__).parent
    sources = [path.read_bytes() for path in (*sorted(here.glob("*.py")), *sorted(here.parent.glob("rules/*.csv")))]
    sources.append(repr((GOAL, TOKEN_LIMIT, RESERVE_LIMIT, PAIR_NEEDS)).encode())
    name = "judge-" + hashlib.sha256(b"".join(sources)).hexdigest()[:16]
    for parent in parents:
        try:
            (parent / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=parent / name).close()
        except OSError:
            continue
        return parent / name
    logging.getLogger(__name__).warning("The judge is compiled at every start: it can't write to %s.", parents[-1])
    return None


_CACHE = cache_folder([Path(__file__).parent / "__pycache__", user_cache_path("splendor-pbem")])


# Callers supply every array: without `_nrt=False`, counting references to them takes most of the time.
_OPTIONS: Any = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compiled(function: _Function) -> _Function:
    """For a function that Python calls."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(_CACHE or "")
    try:
        return cast(_Function, numba.njit(**_OPTIONS, cache=bool(_CACHE))(function))
    finally:
        config.CACHE_DIR = usual


def compiled_part(function: _Function) -> _Function:
    """For one that only compiled code calls. It is quicker to compile."""
    return register_jitable(**_OPTIONS)(function)

"""Compiled code, kept on disk between runs. It holds no data, which always arrives as arguments."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import jax
from platformdirs import user_cache_path

FOLDER = user_cache_path("cohortbench") / "compiled"
jax.config.update("jax_compilation_cache_dir", str(FOLDER))
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.2)


def compile_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """`jax.jit`, with a cache that repairs itself. A worker that is killed while it writes there damages an entry."""
    compiled = jax.jit(function)

    def call(*arguments: Any) -> Any:
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", "Error (reading|writing) persistent compilation cache")
            result = compiled(*arguments)
        # JAX has compiled afresh, but never writes over the damaged entry, nor says which it is.
        if any(str(each.message).startswith("Error reading") for each in caught):
            with suppress(OSError):
                for entry in FOLDER.iterdir():
                    entry.unlink(missing_ok=True)
        return result

    return call

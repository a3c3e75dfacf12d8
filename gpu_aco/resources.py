"""Finds the files that ship beside the Python code: kernel sources, instance tables, the host library."""

from importlib.util import find_spec
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parent.parent


def installed(name: str) -> Path | None:
    """What the package's build installed under this name, if anything."""
    spec = find_spec("_gpu_aco")
    places = (spec.submodule_search_locations or []) if spec else []
    return next((path for place in places if (path := Path(place, name)).exists()), None)


def folder(name: str) -> Path:
    """`kernels` or `instances`: the checkout's when running from one, otherwise the installed copy."""
    in_checkout = (_CHECKOUT / "kernels" / "state.cuh").exists()
    return (None if in_checkout else installed(name)) or _CHECKOUT / name

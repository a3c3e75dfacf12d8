"""The libraries of the extra `rules`."""

from importlib import import_module
from types import ModuleType

from gpu_aco.errors import InputError

INSTALL = 'reinstall with `pip install ".[rules]"`'


def from_extra(module: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(f"{purpose} needs the module {error.name}; {INSTALL}") from None

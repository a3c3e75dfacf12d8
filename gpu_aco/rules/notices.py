"""Tells the user what was passed over or taken for something else. The command line prints these."""

import warnings


class DataWarning(UserWarning):
    """The data was usable, but perhaps not as it was meant."""


def notice(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=2)

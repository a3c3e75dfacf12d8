"""What a caller asks for, checked: limits, where to run, and an algorithm with its settings."""

from typing import Any, NamedTuple, Self

from gpu_aco.algorithms import Algorithm, named
from gpu_aco.errors import InputError
from gpu_aco.settings import RUN_OPTIONS, Settings, WholeTour, settings_for


def check_options(**given: Any) -> None:
    """A value of None stands for the default."""
    for name, value in given.items():
        if value is not None:
            RUN_OPTIONS[name].checked(value)
    if given.get("device") is not None and (backend := given.get("backend")) in ("cpu", "numpy"):
        raise InputError(f"device chooses a GPU, so it does not apply to the {backend} backend")


class Method(NamedTuple):
    algorithm: Algorithm
    settings: Settings
    notice: str | None  # why it, or its backend, is not the first choice

    @classmethod
    def chosen(
        cls,
        algorithm: str | Algorithm | None,
        given: dict[str, Any],
        compiled: bool,
        notice: str | None = None,
    ) -> Self:
        """`compiled` says whether the backend has the kernels."""
        if algorithm is None:
            algorithm = "hybrid" if compiled else "nonlinear"
            if notice and not compiled:
                notice = f"running nonlinear instead of hybrid, {notice}"
        algorithm = algorithm if isinstance(algorithm, Algorithm) else named(algorithm)
        settings = settings_for(algorithm.name, algorithm.settings, given)
        if not compiled and not isinstance(settings, WholeTour):
            raise InputError(
                f"{algorithm.name} needs the cpu or cuda backend; numpy runs the whole-tour algorithms"
            )
        return cls(algorithm, settings, notice)

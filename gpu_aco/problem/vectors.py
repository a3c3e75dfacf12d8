"""SciPy's distance functions, on vectors of any width."""

from collections.abc import Callable

import numpy as np

from gpu_aco import memory
from gpu_aco.errors import InputError
from gpu_aco.problem.metrics import Floats, Metric

type MetricName = Metric | str | Callable[..., float]

PAIR_BYTES = 20  # the condensed distances, their square and the problem's copy
# The kernels compute these from two or three coordinates, so they need no matrix.
_BUILT_IN = {"euclidean": "EUC", "cityblock": "MAN", "chebyshev": "MAX"}


def built_in(metric: MetricName, shape: tuple[int, ...]) -> Metric | None:
    if isinstance(metric, str) and metric.lower() in _BUILT_IN and shape[1:] in ((2,), (3,)):
        return Metric(f"{_BUILT_IN[metric.lower()]}_{shape[1]}D")
    return None


def pairwise(vectors: Floats, metric: MetricName) -> Floats:
    """The square matrix of distances."""
    from scipy.spatial.distance import pdist, squareform

    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise InputError(f"a metric needs one row of finite numbers per city; the shape is {vectors.shape}")
    memory.require_host(PAIR_BYTES * len(vectors) ** 2, "this metric needs a matrix of all the distances")
    try:
        with np.errstate(all="ignore"):
            matrix: Floats = squareform(pdist(vectors, metric))  # type: ignore[arg-type]
    except (ValueError, TypeError) as error:
        raise InputError(
            f"the metric must be one of {', '.join(Metric)}, or one that SciPy's pdist takes: "
            + " ".join(str(error).split())
        ) from None
    if not (finite := np.isfinite(matrix)).all():
        a, b = np.argwhere(~finite)[0] + 1
        raise InputError(f"the metric {metric!r} is not defined between rows {a} and {b}")
    return matrix

"""The data sets, and figures of Lalbakhsh, Zaeri and Lalbakhsh (2013), doi:10.1587/transinf.E96.D.2309."""

import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets

from gpu_aco.rules.bits import Indices


class Published(NamedTuple):
    ant_miner_3: tuple[float, float]  # accuracy and rules
    nonlinear: tuple[float, float]
    numeric: tuple[str, ...] | None = ()  # the columns that UCI gives as numbers; None for all


PUBLISHED = {
    "tic-tac-toe": Published((70.53, 8.5), (74.73, 8.0)),
    "breast-ljubljana": Published((75.02, 6.4), (76.62, 6.3)),
    "breast-wisconsin": Published((90.66, 12.4), (92.99, 12.4), None),
    "dermatology": Published((97.28, 7.4), (97.53, 7.6), ("age",)),
    "hepatitis": Published(
        (81.13, 5.9), (83.5, 5.1), ("age", "bilirubin", "alk_phosphate", "sgot", "albumin", "protime")
    ),
}


class DataSet(NamedTuple):
    name: str
    frame: pd.DataFrame
    labels: Indices
    categorical: list[str]


def paper_sets(folder: Path) -> list[DataSet]:
    sets = []
    for name, published in PUBLISHED.items():
        frame = pd.read_csv(folder / f"{name}.csv", na_values="?")
        labels = np.unique(frame.pop(frame.columns[-1]), return_inverse=True)[1]
        numeric = frame.columns if published.numeric is None else published.numeric
        sets.append(
            DataSet(name, frame, labels, [column for column in frame.columns if column not in numeric])
        )
    return sets


def further_sets() -> list[DataSet]:
    """scikit-learn's own, and the three MONK's concepts on all 432 robots, with no noise."""
    sets = []
    for name in ("iris", "wine", "breast_cancer", "digits"):
        frame, labels = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
        sets.append(DataSet(name, frame, labels.to_numpy(), []))
    names = [f"a{number}" for number in range(1, 7)]
    robots = pd.DataFrame(
        itertools.product(*(range(1, size + 1) for size in (3, 3, 2, 3, 4, 2))), columns=names
    )
    concepts = {
        "monks-1": (robots.a1 == robots.a2) | (robots.a5 == 1),
        "monks-2": (robots == 1).sum(axis=1) == 2,
        "monks-3": ((robots.a5 == 3) & (robots.a4 == 1)) | ((robots.a5 != 4) & (robots.a2 != 3)),
    }
    return sets + [DataSet(name, robots, np.array(holds, np.intp), names) for name, holds in concepts.items()]

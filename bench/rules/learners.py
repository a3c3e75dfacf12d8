"""One run of one learner: every learner gets the same split, as a data frame."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from bench.rules.sets import DataSet
from gpu_aco.rules import AntMinerClassifier
from gpu_aco.rules.evaluation import split


class Outcome(NamedTuple):
    accuracy: float
    one_against_rest: float  # (TP + TN) / all, averaged over the classes
    rules: float
    seconds: float


class Learner(NamedTuple):
    frame: pd.DataFrame
    fit: Callable[[pd.DataFrame, Any], Any]
    predict: Callable[[pd.DataFrame], Any]
    rules: Callable[[], int]


def _ants(data: DataSet, seed: int, **settings: Any) -> Learner:
    """The default is told nothing about the columns, as when a user runs it."""
    categorical = data.categorical if "preset" in settings else None
    model = AntMinerClassifier(categorical=categorical, random_state=seed, **settings)
    return Learner(data.frame, model.fit, model.predict, lambda: model.rules_.size)


def _tree(data: DataSet, seed: int) -> Learner:
    model = DecisionTreeClassifier(max_leaf_nodes=10, random_state=seed)
    return Learner(
        pd.get_dummies(data.frame, columns=data.categorical), model.fit, model.predict, model.get_n_leaves
    )


def _ripper(data: DataSet, seed: int) -> Learner | None:
    """For two classes only. Its rules are for the rarer one, as in Cohen's RIPPER."""
    if data.labels.max() > 1:
        return None
    model, rarer = RIPPER(random_state=seed), int(np.bincount(data.labels).argmin())
    return Learner(
        data.frame.astype(dict.fromkeys(data.categorical, object)),
        partial(model.fit, pos_class=rarer),
        lambda frame: np.where(model.predict(frame), rarer, 1 - rarer),
        lambda: len(model.ruleset_.rules),
    )


LEARNERS: dict[str, Callable[[DataSet, int], Learner | None]] = {
    "ant-miner-3": partial(_ants, preset="ant-miner-3"),
    "nonlinear": partial(_ants, preset="nonlinear"),
    "control": partial(_ants, preset="nonlinear", update="used-only"),
    "default": _ants,
    "one iteration": partial(_ants, iterations=1),
    "tree": _tree,
    "RIPPER": _ripper,
}


def run(name: str, data: DataSet, seed: int) -> Outcome | None:
    if (learner := LEARNERS[name](data, seed)) is None:
        return None
    train, test = split(data.labels, seed)
    frame = learner.frame.iloc[train].reset_index(drop=True)
    started = time.perf_counter()
    learner.fit(frame, data.labels[train])
    seconds = time.perf_counter() - started
    wrong = float(np.mean(learner.predict(learner.frame.iloc[test]) != data.labels[test]))
    # A wrong answer is a false positive of one class and a false negative of another.
    return Outcome(
        100 * (1 - wrong), 100 * (1 - 2 * wrong / (data.labels.max() + 1)), learner.rules(), seconds
    )

"""Ant-Miner: an ant colony that learns classification rules."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpu_aco.rules.classifier import AntMinerClassifier

__all__ = ["AntMinerClassifier"]


# Imported on first use, so that the command line does not wait for scikit-learn.
def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'gpu_aco.rules' has no attribute {name!r}")
    from gpu_aco.rules import classifier

    return getattr(classifier, name)

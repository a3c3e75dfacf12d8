"""The record of a comparison, and its JSON file."""

import json
import os
import platform
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from gpu_aco import InputError
from gpu_aco.benchmark.hardware import processor

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Sample:
    """What one run had at one budget."""

    budget: float
    seconds: float
    length: float | None  # None: no tour yet
    checked: bool  # the length is that of a tour which we measured


@dataclass(frozen=True)
class Run:
    instance: str
    solver: str
    seed: int
    samples: list[Sample]
    curve: list[tuple[float, float]] = field(default_factory=list)  # (seconds, length), improving
    peak_mb: float = 0.0
    error: str | None = None


@dataclass(frozen=True)
class Instance:
    name: str
    cities: int
    best_known: float | None


@dataclass(frozen=True)
class Results:
    hardware: dict[str, str]
    instances: list[Instance]
    runs: list[Run]

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}) + "\n")
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            saved = json.loads(path.read_text())
            version = saved["format_version"]
            if version == FORMAT_VERSION:
                runs = [Run(**r | {"samples": [Sample(**s) for s in r["samples"]]}) for r in saved["runs"]]
                return cls(saved["hardware"], [Instance(**each) for each in saved["instances"]], runs)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a saved comparison: {error}") from error
        raise InputError(f"{path} has format version {version}, not {FORMAT_VERSION}")

    def only(self, names: list[str]) -> Self:
        known = {instance.name: instance for instance in self.instances}
        if missing := [name for name in names if name not in known]:
            raise InputError(f"no results for {', '.join(missing)}; there are {', '.join(known)}")
        runs = [run for run in self.runs if run.instance in names]
        return replace(self, instances=[known[name] for name in names], runs=runs)


def hardware() -> dict[str, str]:
    return {
        "cpu": processor(),
        "cores": str(os.cpu_count()),
        "memory": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 1e9:.0f} GB",
        "system": platform.platform(),
        "python": platform.python_version(),
    }

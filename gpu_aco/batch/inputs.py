"""Finds the problem files that a file name, a folder or a glob stands for."""

import errno
import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from gpu_aco import formats
from gpu_aco.batch.folder import OWN_FILES, RESULTS
from gpu_aco.errors import InputError

NOTES = ("readme", "license", "licence")
CATALOGUES = ("index", "optima", "solutions")  # tables about a collection, which often lie in it
_ROUTE_NAME = re.compile(r"-[0-9a-f]{16}\.\w+$")  # a job's id and a suffix, as `--format` writes them


class InputFinder:
    def __init__(self) -> None:
        self.passed_over: set[Path] = set()  # files that might have been problems

    def files(self, given: str, base: Path) -> list[Path]:
        """`given` is relative to `base`. A name that exists is never taken for a pattern."""
        if given in ("-", ""):
            raise InputError(f"{given!r} is no file: a batch must be able to read its input again")
        given = os.path.expanduser(given)  # noqa: PTH111  (Path's raises for a name such as ~$book.csv)
        path = base / given
        if os.path.lexists(path):
            return list(self._within(path, named=True))
        if matches := glob.glob(given, root_dir=base, recursive=True):  # noqa: PTH207
            return [file for match in sorted(matches) for file in self._within(base / match, named=False)]
        if (fetched := Path(formats.locate(given))) != Path(given):
            return [fetched]
        raise InputError(f"{path}: {os.strerror(errno.ENOENT)}")

    def _within(self, path: Path, named: bool) -> Iterator[Path]:
        if not path.is_dir():
            yield from self._filtered(path, likely=named or not _is_catalogue(path.name))
            return
        seen: set[str] = set()
        for folder, subfolders, names in os.walk(path, onerror=_refuse, followlinks=True):
            if (real := os.path.realpath(folder)) in seen:  # links may form a loop
                subfolders.clear()
                continue
            seen.add(real)
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            parent = Path(folder)
            for name in sorted(name for name in names if not name.startswith(".")):
                suits = _plain(name).endswith(formats.PROBLEM_SUFFIXES)
                yield from self._filtered(parent / name, likely=suits and not _is_catalogue(name))

    def _filtered(self, file: Path, likely: bool) -> Iterator[Path]:
        """Leaves out tours, notes and results even if they are named, as a shell expands `*` to names."""
        name = _plain(file.name)
        if (
            name.endswith((".tour", ".tour.npy", ".md"))
            or name.removesuffix(".txt").removesuffix(".rst") in NOTES
        ):
            return
        if file.name in OWN_FILES and (file.parent / RESULTS).exists():
            return
        if _ROUTE_NAME.search(name) and (file.parent.parent / RESULTS).exists():
            return
        if likely:
            yield file
        else:
            self.passed_over.add(file)


def _plain(name: str) -> str:
    return name.lower().removesuffix(".gz")


def _is_catalogue(name: str) -> bool:
    name = _plain(name)
    return name.partition(".")[0] in CATALOGUES and not name.endswith((".tsp", ".atsp"))


def _refuse(error: OSError) -> None:
    raise error

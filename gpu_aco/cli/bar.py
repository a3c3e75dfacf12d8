"""The live progress line on a terminal."""

import math

from rich import progress as columns
from rich.console import Console
from rich.table import Column

from gpu_aco.cli.report import length_text
from gpu_aco.result import Progress

REDRAW_SECONDS = 0.2  # a drawing takes about a millisecond from the search


class Bar:
    """Appears with the first `show`, and is erased by `close`."""

    def __init__(self) -> None:
        self._display = columns.Progress(
            columns.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
            columns.BarColumn(bar_width=20),
            columns.TextColumn("{task.fields[clock]}", markup=False, table_column=Column(no_wrap=True)),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._display.add_task("", total=None, clock="")
        self._drawn_at = -math.inf

    def show(self, progress: Progress) -> None:
        if progress.seconds - self._drawn_at < REDRAW_SECONDS:
            return
        self._drawn_at, left = progress.seconds, progress.seconds_left
        search = f"{progress.algorithm} on {progress.backend}"
        gap = "" if progress.gap_percent is None else f"  gap {progress.gap_percent:.3f}%"
        self._display.update(
            self._task,
            description=f"{search}  best {length_text(progress.length)}{gap}",
            completed=progress.seconds,
            total=None if left is None else progress.seconds + left,
            clock=f"iteration {progress.iterations}" if left is None else f"{math.ceil(left)} s left",
        )
        self._display.start()
        self._display.refresh()

    def close(self) -> None:
        self._display.stop()

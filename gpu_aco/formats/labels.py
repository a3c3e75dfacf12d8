"""Finds a city by what a user types: its id, its label, or cells of its row."""

import re
import unicodedata

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.text import quoted

MOST_LISTED = 5  # rows that share a label, in a message of one line


def folded(text: str) -> str:
    """The same for any letter case, spacing and way of storing accents."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def find(loaded: Loaded, typed: str, option: str) -> int:
    ids, typed = loaded.problem.ids, typed.strip()
    if re.fullmatch(r"[0-9]{1,18}", typed):
        by_id = np.flatnonzero(ids == int(typed)).tolist()
        # Ids that only count the rows give way to what the file itself says.
        cities = (loaded.id_column is None and _by_label(loaded, typed)) or by_id or _by_label(loaded, typed)
    else:
        cities = _by_label(loaded, typed) or _by_cells(loaded, typed)
    if not cities:
        known = f"the ids run from {ids.min()} to {ids.max()}"
        if loaded.labels:
            known += f", and the first label is {quoted(loaded.labels[0])}"
        raise InputError(f"{option} {quoted(typed)} names no city; {known}")
    if len(cities) > 1:
        assert loaded.table
        rows = [
            f"{ids[city]} is {quoted(', '.join(loaded.table.row(city)))}" for city in cities[:MOST_LISTED]
        ]
        raise InputError(
            f"{option} {quoted(typed)} fits {len(cities)} rows; add another cell after a comma, "
            f"or give the id: {'; '.join(rows)}"
        )
    return int(cities[0])


def _by_label(loaded: Loaded, typed: str) -> list[int]:
    labels, wanted = loaded.labels or [], folded(typed)
    exact = [city for city, label in enumerate(labels) if label == typed]
    return exact or [city for city, label in enumerate(labels) if folded(label) == wanted]


def _by_cells(loaded: Loaded, typed: str) -> list[int]:
    """As in `Portland, Maine`."""
    table, parts = loaded.table, [folded(part) for part in typed.split(",")]
    if table is None or not all(parts):
        return []
    likely = (city for city, record in enumerate(table.records) if parts[0] in folded(record))
    rows = ((city, set(map(folded, table.row(city)))) for city in likely)
    return [city for city, cells in rows if folded(typed) in cells or cells.issuperset(parts)]

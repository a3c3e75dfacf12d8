"""From a file to a problem: `_by_format` picks the reader, and `finished` applies the rest of the options.

Readers are imported on use, because a time limit counts from the start of the process.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gpu_aco.errors import InputError
from gpu_aco.formats import text
from gpu_aco.formats.choices import picked
from gpu_aco.formats.loaded import Loaded
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import NPY_MAGIC, STDIN, ZIP_MAGIC, Source, faults_of, printable, read_bytes
from gpu_aco.formats.tsplib import document, problems

if TYPE_CHECKING:
    from gpu_aco.formats.graphs.graph import Found

# Files that a search of a folder takes for problems. A file that is named may have any suffix.
PROBLEM_SUFFIXES = (
    *(".tsp", ".atsp", ".hcp", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".npy", ".npz"),
    *(".geojson", ".gpx", ".kml", ".kmz", ".edgelist"),
)
HEAD_BYTES = 1 << 16  # in which a format shows itself

_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_UNREAD = {
    b"PAR1": "Parquet file",
    b"SQLite": "GeoPackage or database",
    b"\0\0\x27\x0a": "shapefile",
    b"%%MatrixMarket": "Matrix Market file",
}
_XML = re.compile(r"\s*+<(?:[?!]|html|(?:\w++:)?(?:gpx|kml)\b)", re.IGNORECASE)
_JSON = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+(?:[\[{\]]|[-\d.eE+,\s]++\]\s*+$))')
_NETWORKX = re.compile(r"(?:\s*+#.*+\n)*+\s*+[^\s,]++[ \t,]++[^\s,]++[ \t,]++\{['}]")


def read(path: Source, **options: Any) -> Loaded:
    """`parse` for a file, for `-` as standard input, or for the name of a fetched instance."""
    data, name = _opened(path)
    loaded = parse(data, name, **options)
    return replace(loaded, sources=(name, *loaded.sources))


def parse(data: bytes, name: str, **options: Any) -> Loaded:
    """Reads the content of a file called `name`. The options are the fields of `Reading`.

    `start` and `end` are ids or labels. Nothing is opened, unless `costs` is a path and not (name, content).
    """
    reading = Reading(**options)
    with faults_of(name):
        return finished(partial(_by_format, data, name), reading)


def locate(path: Source) -> Source:
    """A fetched instance's file for its name, unless a file has that name. Any other path is unchanged."""
    if path == STDIN or (os.path.lexists(path) and not Path(path).is_dir()):
        return path
    from gpu_aco.formats.tsplib import library

    return library.cached(path) or path


def finished(reader: Callable[[Reading], Found], reading: Reading) -> Loaded:
    """Reads an input, and applies the options that are the same for every format."""
    loaded = _posed(reader(reading), reading) if reading.costs is None else _with_costs(reader, reading)
    if loaded.problem.network and reading.revisit:
        loaded = replace(loaded, description=f"{loaded.description}; travel is by shortest paths")
    return loaded.between(
        loaded.find(reading.start, "the start"), loaded.find(reading.end, "the end"), reading.open
    )


def _by_format(data: bytes, path: str, reading: Reading) -> Found:
    """A new format gets a reader in its folder, and a test of its first bytes here."""
    data, name = text.unpacked(data), text.stem(path)
    if data.startswith((NPY_MAGIC, ZIP_MAGIC, _XLS_MAGIC)):
        return _binary(data, name, reading)
    for kind in (kind for magic, kind in _UNREAD.items() if data.startswith(magic)):
        raise InputError(
            f"this is a {kind}; export it as CSV or GeoJSON, or load it in Python and give it to `solve`"
        )
    head = text.decode(data[:HEAD_BYTES], reading.encoding, errors="replace")[0]
    if _XML.match(head):
        if not re.search(r"<(?:\w+:)?(?:gpx|kml)\b", head):
            raise InputError("this is HTML, or XML other than GPX and KML")
        from gpu_aco.formats.geo import gpx_kml

        return gpx_kml.parse(data, name, reading)
    if _NETWORKX.match(head):
        from gpu_aco.formats.graphs import libraries

        return libraries.parse_edge_list(text.decode(data, reading.encoding)[0], name, reading)
    if document.is_tsplib(head) and not (_JSON.match(head) or reading.encoding) and document.is_plain(data):
        return problems.read(document.split_bytes(data), name, reading)  # saves a copy of a large file
    content, encoding = document.decoded(data, reading.encoding)
    if _JSON.match(content):
        from gpu_aco.formats import plain

        return plain.parse_json(content, name, reading)
    if document.is_tsplib(content):
        return problems.read(document.split(content), name, reading)
    if (one := _only_problem(data, name, reading)) is not None:
        return one
    from gpu_aco.formats.tables import rules, table

    if text.suffix(path.removesuffix(".gz")) == ".edgelist":  # networkx's name for edges with no header
        reading = replace(reading, edges=True, header=bool(reading.header))
    return rules.read(table.parse_table(content, encoding, header=False), name, reading)


def _binary(data: bytes, name: str, reading: Reading) -> Found:
    from gpu_aco.formats.arrays import npy, shapes

    if not reading.strokes and (one := _only_problem(data, name, reading)) is not None:
        return one
    if data.startswith(NPY_MAGIC):
        return shapes.read(npy.parse_array(data), name, reading)
    members = text.unzipped(data) if data.startswith(ZIP_MAGIC) else {}
    if {"format.npy", "shape.npy"} <= members.keys():
        from gpu_aco.formats.graphs import libraries

        npy.parse_arrays(members)  # checks their sizes before SciPy allocates them
        return libraries.parse_sparse(data, name, reading)
    if any(member.endswith(".npy") for member in members):
        arrays = npy.parse_arrays(members)
        tables = [key for key, array in arrays.items() if array.ndim == 2 or key == reading.array]
        key = picked("array", reading.array, tables or arrays, "array of numbers")
        found = shapes.read(arrays[key], name, reading)
        return replace(found, description=f"array {text.quoted(key)}: {found.description}")
    if maps := [member for member in members if text.suffix(member) == ".kml"]:
        from gpu_aco.formats.geo import gpx_kml

        return gpx_kml.parse(members[maps[0]], name, reading)
    if members and not any(member.startswith(("xl/", "content.xml")) for member in members):
        raise InputError("this is a zip archive; unpack the file that holds the problem")
    from gpu_aco.formats import sheets

    return sheets.read(data, members, name, reading)


def _only_problem(data: bytes, name: str, reading: Reading) -> Found | None:
    """The problem of a set of one. None if the data is no set."""
    from gpu_aco.formats.arrays import shapes, stacks

    if (several := stacks.parse(data, reading.array)) is None:
        return None
    if len(several.arrays) > 1:
        raise InputError(
            f"this is a set of {len(several.arrays)} problems; `gpu-aco batch` solves them, "
            "as does `solve_many(load_set(path))` in Python"
        )
    found = shapes.read(several.arrays[0], name, reading)
    return replace(found, description=f"{several.description}: {found.description}")


def _posed(found: Found, reading: Reading) -> Loaded:
    if not isinstance(found, Loaded):
        return Loaded.of_names(found.posed(reading), found.description)
    problem = found.problem
    if not reading.revisit or problem.matrix is None or problem.network or problem.of_strokes:
        return found  # between points, the straight way is the shortest already
    from gpu_aco.formats.graphs.graph import Graph

    paths = Graph.of_matrix(problem, "").posed(replace(reading, distances=problem.distances))
    return found.with_problem(matrix=paths.matrix, network=paths.network)


def _with_costs(read_stops: Callable[[Reading], Found], reading: Reading) -> Loaded:
    from gpu_aco.formats import costs, objects

    source, is_path = reading.costs, isinstance(reading.costs, str | os.PathLike)
    if not (is_path or (isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], bytes))):
        return costs.joined(read_stops, partial(objects.by_type, source), "the given costs", reading)
    data, name = _opened(source) if is_path else source[::-1]

    def read_costs(options: Reading) -> Found:
        with faults_of(name):
            return _by_format(data, name, options)

    loaded = costs.joined(read_stops, read_costs, printable(Path(name).name), reading)
    return replace(loaded, sources=(name,) * is_path)


def _opened(path: Source) -> tuple[bytes, str]:
    path = locate(path)
    with faults_of(path):
        return read_bytes(path), os.fspath(path)

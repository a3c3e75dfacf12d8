"""networkx graphs and their edge-list files, and SciPy's sparse matrices and their files."""

import ast
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from gpu_aco.errors import InputError
from gpu_aco.formats.choices import picked
from gpu_aco.formats.graphs.graph import Graph
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import printable, quoted, require_matrix
from gpu_aco.problem import names
from gpu_aco.problem.metrics import Floats

type Edge = tuple[Any, Any, Mapping[str, Any]]  # its two nodes and its attributes

_EDGE_LINE = re.compile(r"\s*([^\s,]+)[\s,]+([^\s,]+)[\s,]+(\{.*\})\s*")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")  # as NumPy 2 prints a number


def from_networkx(graph: Any, reading: Reading) -> Graph:
    """The nodes keep the graph's order, unless they are whole numbers, which are sorted."""
    reading.allow("a graph", "edges", "weight", "directed")
    nodes, edges = list(graph), list(graph.edges(data=True))
    if names.ids_and_labels(list(map(str, nodes)))[1] is None:
        nodes.sort(key=int)
    index = {node: at for at, node in enumerate(nodes)}
    ends = np.array([(index[a], index[b]) for a, b, _ in edges], np.int64).reshape(-1, 2)
    weights, note = _weights(edges, reading)
    directed = graph.is_directed() and reading.directed is not False
    return Graph.of(
        printable(str(graph.name)) or "graph", list(map(str, nodes)), ends, weights, directed
    ).noted(note)


def from_edges(edges: Sequence[Edge], name: str, reading: Reading) -> Graph:
    weights, note = _weights(edges, reading)
    return Graph.of_names(name, [str(end) for edge in edges for end in edge[:2]], weights, reading).noted(
        note
    )


def parse_edge_list(text: str, name: str, reading: Reading) -> Graph:
    """As networkx's write_edgelist writes it: `0 2 {'weight': 30}`."""
    edges = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                a, b, attributes = _EDGE_LINE.fullmatch(line).groups()  # type: ignore[union-attr]
                edges.append((a, b, dict(ast.literal_eval(_NUMPY_SCALAR.sub(r"\1", attributes)).items())))
            except (AttributeError, ValueError, TypeError, SyntaxError, RecursionError):
                raise InputError(
                    f"line {number}: {quoted(line)} is not two nodes and their attributes"
                ) from None
    return from_edges(edges, name, reading)


def from_sparse(matrix: Any, name: str, reading: Reading) -> Graph:
    """Each stored entry is an edge from its row to its column. A lone triangle serves both ways."""
    reading.allow("a sparse matrix", "matrix", "edges", "directed")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"a matrix is a square of real numbers, not {matrix.dtype} of the shape {matrix.shape}"
        )
    require_matrix(matrix.shape[0])
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    rows, columns = entries.row, entries.col
    triangle = bool((rows <= columns).all() or (rows >= columns).all())
    ends, directed = np.column_stack([rows, columns]).astype(np.int64), reading.directed
    nodes = list(map(str, range(1, matrix.shape[0] + 1)))
    return Graph.of(name, nodes, ends, entries.data, not triangle if directed is None else directed)


def parse_sparse(data: bytes, name: str, reading: Reading) -> Graph:
    """A file from scipy.sparse.save_npz."""
    from scipy import sparse

    try:
        matrix = sparse.load_npz(io.BytesIO(data))
        if hasattr(matrix, "check_format"):
            matrix.check_format()
    except (ValueError, LookupError, TypeError, OverflowError, NotImplementedError) as error:
        raise InputError(f"the sparse matrix is damaged: {printable(str(error))[:200]}") from None
    return from_sparse(matrix, name, reading)


def _weights(edges: Iterable[Edge], reading: Reading) -> tuple[Floats | None, str]:
    """From the attribute that the option names, or else `weight`, or else the only numeric one."""
    keys = {str(key): key for *_, known in edges for key, value in known.items() if isinstance(value, Real)}
    if not keys and reading.weight is None and not any("weight" in known for *_, known in edges):
        return None, ""
    key = picked(
        "weight", reading.weight or ("weight" if "weight" in keys else None), keys, "numeric attribute"
    )
    for a, b, known in edges:
        if not isinstance(known.get(keys[key]), Real):
            raise InputError(
                f"the edge from {quoted(str(a))} to {quoted(str(b))} has no number as {quoted(key)}"
            )
    return np.array([known[keys[key]] for *_, known in edges], float), f"weights in {quoted(key)}"

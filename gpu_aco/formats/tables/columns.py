"""The roles of a table's columns, going by their headings or by the `columns` option."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

from gpu_aco.errors import InputError
from gpu_aco.formats.options import Reading
from gpu_aco.formats.text import listed, quoted

# From a key of HEADINGS to a column. A fourth or later coordinate goes by its number.
type Roles = dict[str, int]
type Header = Sequence[str]  # empty for a table that has none

STROKE, EDGE = ("x1", "y1", "x2", "y2"), ("from", "to")
# The roles that make a row a stroke, an edge or a point. The last three have both coordinates in one cell.
FORMS = (STROKE, EDGE, ("lat", "lon"), ("x", "y"), ("latlon",), ("lonlat",), ("xy",))
_NODE = "( ?(id|node|name|stop|city|place))?"
HEADINGS = {
    "lat": r"(gps|geo|intpt)?lat(t?itud[a-z]*|dd|deg)?\d?"
    r"|breite(ngrad)?|breedtegraad|szerokość|enlem|широта|[纬緯]度|위도",
    "lon": r"(gps|geo|intpt)?(lon|lng|long)(t?itud[a-z]*|dd|deg)?\d?"
    r"|länge(ngrad)?|lengtegraad|długość|boylam|долгота|[经経經]度|경도",
    "x": r"(coord|pos)?x(coord|pos)?|easting",
    "y": r"(coord|pos)?y(coord|pos)?|northing",
    "z": r"(coord|pos)?z(coord|pos)?",
    **{f"{axis}1": rf"{axis} ?(1|start|from)|(start|from) ?{axis}" for axis in "xy"},
    **{f"{axis}2": rf"{axis} ?(2|end|to)|(end|to) ?{axis}" for axis in "xy"},
    "from": rf"(from|origin|orig|source|src|von){_NODE}|input ?id|u|i|(node|city) ?[1a]",
    "to": rf"(to|destination|dest|target|dst|nach){_NODE}|v|j|(node|city) ?[2b]",
    "latlon": r"lat(itude)? ?(lon|lng|long|longitude)|(gps )?coord(inate)?s|gps",
    "lonlat": r"(lon|lng|long|longitude) ?lat(itude)?",
    "xy": r"x ?y|geom(etry)?|wkt",
    "ns": r"n ?s",
    "ew": r"e ?w",
    "weight": r"weight|cost",
    "id": r"#|(object ?|[fgo])?id|no|nr|index|node|(city|node|point|stop|location|customer) ?(id|no|number)",
    "label": r"name|label|title|city|town|place|location|address|stop|point|site|customer",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in HEADINGS.items()}
# The columns that a saved route has after the user's own.
ADDED = ("stop_number", "leg_to_next", "running_total", "open_route")
ADDED_FOR_STROKES = ("stop_number", "reversed", "stroke_length", *ADDED[1:])


def of_old_route(header: Header) -> range:
    """The added columns, if the table is a saved route. They describe an order that a new route replaces."""
    added = next((each for each in (ADDED, ADDED_FOR_STROKES) if tuple(header[-len(each) :]) == each), ())
    return range(len(header) - len(added), len(header))


def words(heading: str) -> list[str]:
    """In lower case, without a unit in brackets: `stopLat (deg)` gives stop and lat."""
    return _phrase(heading[:200]).split()


@lru_cache(maxsize=1 << 15)  # each heading of a wide matrix is tried for every role
def _phrase(heading: str) -> str:
    bare = re.sub(r"[(\[].*", "", unicodedata.normalize("NFKC", heading))
    return " ".join(re.findall(r"#|[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold()))


def called(role: str, header: Header) -> list[int]:
    """The columns with one of the role's headings."""
    return [at for at, heading in enumerate(header) if _PATTERNS[role].fullmatch(" ".join(words(heading)))]


def mentioning(role: str, header: Header) -> list[int]:
    """Those, or else the columns with such a word in their heading."""
    has_word = (any(map(_PATTERNS[role].fullmatch, words(heading))) for heading in header)
    return called(role, header) or [at for at, found in enumerate(has_word) if found]


def form(roles: Container[str]) -> tuple[str, ...]:
    """Empty until every role of some form is known."""
    return next((names for names in FORMS if all(name in roles for name in names)), ())


def axes(roles: Roles) -> tuple[int, ...]:
    """The columns of the form, and of any further coordinates."""
    further = [role for role in roles if role == "z" or role.isdigit()] if "x" in roles else []
    return tuple(roles[role] for role in (*form(roles), *further))


def by_heading(header: Header, numeric: Container[int]) -> list[Roles]:
    """Each reading that the headings name. Of several ways to give a point, the first in FORMS is taken."""
    if "x0" in map(str.lower, header):
        header = [re.sub(r"(?i)^([xy])([01])$", lambda end: end[1] + str(int(end[2]) + 1), h) for h in header]
    of_numbers = [heading if at in numeric else "" for at, heading in enumerate(header)]
    found = [roles for names in FORMS if (roles := _one_each(names, [called(n, header) for n in names]))]
    for names in () if found else FORMS[2:4]:
        found += filter(None, [_one_each(names, [mentioning(name, of_numbers) for name in names])])
    points = [roles for roles in found if form(roles) not in (STROKE, EDGE)][:1]
    for roles in points:  # a height is named like its x, which `z_score` is not
        like_x = [word.replace("x", "z") for word in words(header[roles["x"]])] if "x" in roles else None
        roles.update(("z", at) for at in mentioning("z", of_numbers) if words(header[at]) == like_x)
    return points + [roles for roles in found if form(roles) in (STROKE, EDGE)]


def by_option(reading: Reading, header: Header, width: int, numeric: Container[int]) -> Roles:
    """Each entry is `role=column`, or a column, whose role follows from its heading or its place."""
    option = reading.columns or ()
    entries = [str(entry).strip() for entry in (option.split(",") if isinstance(option, str) else option)]
    if entries and not header and all("=" not in entry and _role(entry) for entry in entries):
        places = [at for at in range(width) if len(entries) == width or at in numeric]
        if len(entries) != len(places):  # they are the header that the file lacks
            raise InputError(f"the {width} columns have no headings; give numbers, as in lat=2,lon=3")
        entries = [f"{entry}={place + 1}" for entry, place in zip(entries, places, strict=True)]
    edges = reading.edges or bool(header and called("from", entries))
    in_order = [*EDGE, "weight"] if edges else STROKE if reading.strokes else ["x", "y", "z"]
    roles: Roles = {}
    for entry in entries:
        stated, _, name = entry.partition("=")
        column = column_called(name.strip() or entry, header, width)
        role = _role(stated if name else header[column] if header else "")
        if not name and (edges or role not in ("lat", "lon", "id", *STROKE * reading.strokes)):
            following = next((role for role in in_order if role not in roles), str(column + 1))
            is_text = not edges and column not in numeric and role not in ("x", "y", "z")
            role = following if not is_text else role if role and form([role]) else "label"
        if role is None or role in roles or column in roles.values():
            raise InputError(f"the list of columns has one entry too many at {quoted(entry)}")
        roles[role] = column
    if len(roles.keys() - {"id", "label", "weight", "ns", "ew"}) != len(axes(roles)):
        forms = " or ".join(map(",".join, FORMS[:4]))
        raise InputError(f"the list of columns comes to {spelt(roles)}, and it needs {forms}")
    return roles


def spelt(roles: Roles) -> str:
    """As the `columns` option takes them."""
    return ",".join(f"{role}={column + 1}" for role, column in roles.items())


def column_called(name: str, header: Header, width: int) -> int:
    if name.isascii() and name.isdigit() and len(name) < 10 and 1 <= int(name) <= width:
        return int(name) - 1
    matches = [at for at, heading in enumerate(header) if heading == name]
    matches = matches or [at for at, heading in enumerate(header) if words(heading) == words(name) != []]
    if len(matches) != 1:
        fault = f"{len(matches)} columns are" if matches else "no column is"
        known = f"; the headings are {listed(map(quoted, header))}" if header else ""
        raise InputError(f"{fault} called {quoted(name)}, and numbers run from 1 to {width}{known}")
    return matches[0]


def _one_each(names: tuple[str, ...], matches: list[list[int]]) -> Roles:
    alone = {columns[0]: name for name, columns in zip(names, matches, strict=True) if len(columns) == 1}
    return {name: column for column, name in alone.items()} if len(alone) == len(names) else {}


def _role(heading: str) -> str | None:
    coordinate = (role for role in ("lat", "lon") if mentioning(role, [heading]))
    return next((role for role in HEADINGS if called(role, [heading])), next(coordinate, None))

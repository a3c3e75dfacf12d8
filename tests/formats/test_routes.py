"""Routes as rows and as GeoJSON, and reading them back."""

import json

import pytest

from gpu_aco import InputError, formats

PACIFIC = "name,lat,lon\nSuva,-18,178\nApia,-14,-174\nTonga,-21,185\n"


def saved(loaded, path, tour):
    loaded.save(path, tour)
    return path.read_bytes()


def test_the_users_own_rows(read_table, tmp_path):
    loaded = read_table('Title\nid,x,y,=note\n007,-1.50,2e0,"a, b"\n02,+3,4,=1+1\n3,5,6,"two\nlines"\n')
    route = saved(loaded, tmp_path / "route.CSV", [1, 2, 0]).decode()
    assert route == 'id,x,y,\'=note\n02,+3,4,\'=1+1\n3,5,6,"two\nlines"\n007,-1.50,2e0,"a, b"\n'
    assert saved(loaded, tmp_path / "route.tsv", [1, 2, 0]).startswith(b"id\tx\ty\t'=note\n02\t+3\t")


@pytest.mark.parametrize(
    ("town", "encoding"),
    [("Köln", "cp1252"), ("Köln", "utf-8-sig"), ("東京", "utf-16"), ("Москва", "cp1251")],
)
def test_rows_keep_their_dialect(town, encoding, read_table, tmp_path):
    loaded = read_table(f"Ort;x;y\nA;1,5;2\n{town};-3,5;4\n".encode(encoding))
    assert (
        saved(loaded, tmp_path / "route.csv", [1, 0]).decode(encoding) == f"Ort;x;y\n{town};-3,5;4\nA;1,5;2\n"
    )


def test_rows_for_a_file_that_has_none(cases, tmp_path, read_table):
    lines = saved(
        formats.read(cases / "fixed_edges.tsp"), tmp_path / "a.csv", [0, 7, 5, 1, 2, 3, 4, 6, 8]
    ).split()
    assert lines[:3] == [b"id,x,y", b"1,46.27,493.5", b"8,358.58,185.29"]
    labelled = read_table(",@A,B\n@A,0,1\nB,1,0\n", matrix=True)
    assert saved(labelled, tmp_path / "b.csv", [1, 0]) == b"id,name\n2,B\n1,'@A\n"


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".tour"])
@pytest.mark.parametrize(
    ("text", "matrix"),
    [
        ("1 2\n3 1\n2 3\n4 4\n", False),
        ("name;x;y\n=A;1,5;2\nB, C;3;1\n'=D;2;3\n;4;4\n", False),
        ("x,y,id\n1,2,40\n1,2,30\n2,3,20\n4,4,0\n", False),
        ("0 1 2 3\n1 0 4 5\n2 4 0 6\n3 5 7 0\n", True),
        ("New York,B,C,D\n0,1,2,3\n1,0,4,5\n2,4,0,6\n3,5,7,0\n", True),
        ("DIMENSION: 4\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n5 1 2\n6 3 1\n7 2 3\n8 4 4\n", False),
    ],
)
def test_whatever_is_saved_reads_back(text, matrix, suffix, read_table, tmp_path):
    loaded, path = read_table(text, matrix=matrix), tmp_path / f"route{suffix}"
    loaded.save(path, [2, 0, 3, 1])
    assert loaded.load_tour(path).tolist() == [2, 0, 3, 1]
    assert loaded.load_tour(path.rename(tmp_path / "unnamed")).tolist() == [2, 0, 3, 1]


def test_equal_rows_are_each_visited(read_table, tmp_path):
    loaded = read_table("x,y\n1,1\n5,5\n1,1\n")
    loaded.save(tmp_path / "route.csv", [1, 2, 0])
    assert loaded.load_tour(tmp_path / "route.csv").tolist() == [1, 0, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PACIFIC.replace("Apia", "Nadi"), "line 3: the problem has no row 'Nadi"),
        (PACIFIC.replace("Apia,-14,-174\n", ""), "misses node 2"),
        ('{"type": "Point"}', "not GeoJSON as"),
        ('{"features": [{"properties": {"format_version": 2, "open": false}}]}', "upgrade"),
    ],
)
def test_a_faulty_route(text, cause, read_table, write):
    with pytest.raises(InputError, match=f"route.csv: .*{cause}"):
        read_table(PACIFIC).load_tour(write(text, "route.csv"))


def test_a_round_trip_is_cut_at_the_antimeridian(read_table, tmp_path):
    loaded, path = read_table(PACIFIC), tmp_path / "route.geojson"
    route, *stops = json.loads(saved(loaded, path, [0, 1, 2]))["features"]
    back = pytest.approx(-21 + 3 * 5 / 7)
    assert route["geometry"] == {
        "type": "MultiLineString",
        "coordinates": [
            [[178, -18], [180, -17]],
            [[-180, -17], [-174, -14], [-175, -21], [-180, back]],
            [[180, back], [178, -18]],
        ],
    }
    assert (stops[1]["geometry"], stops[1]["properties"]) == (
        {"type": "Point", "coordinates": [-174, -14]},
        {"stop": 2, "id": 2, "name": "Apia"},
    )
    assert loaded.load_tour(path).tolist() == [0, 1, 2]


def test_an_open_path_does_not_return(read_table, tmp_path):
    text = "lat,lon\n1,2\n3,4\n5,6\n"
    line = json.loads(saved(read_table(text, open=True), tmp_path / "a.geojson", [1, 0, 2]))["features"][0]
    assert line["geometry"] == {"type": "LineString", "coordinates": [[4, 3], [2, 1], [6, 5]]}
    read_table(text, open=True).save(tmp_path / "a.tour", [1, 0, 2])
    assert all(read_table(text).load_route(tmp_path / name).open for name in ("a.geojson", "a.tour"))


def test_minutes_become_decimal_degrees(read_table, tmp_path):
    loaded = read_table("DIMENSION: 1\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 48.30 -2.15\n")
    line = json.loads(saved(loaded, tmp_path / "a.geojson", [0]))["features"][0]
    assert line["geometry"]["coordinates"] == [[-2.25, 48.5]] * 2

"""The published instances, against their published lengths."""

import csv

import pytest

from gpu_aco import load
from gpu_aco.formats import load_tour


def published(folder):
    rows = csv.DictReader((folder / "index.csv").read_text().splitlines())
    return {row["file"]: int(row["best_length"]) for row in rows if row["best_length"]}


def test_every_optimal_tour_measures_its_published_length(shared):
    lengths, tours = published(shared / "tsplib"), sorted(shared.glob("tsplib/*.opt.tour"))
    assert len(tours) >= 33
    for tour in tours:
        name = tour.name.replace(".opt.tour", ".tsp")
        problem = load(tour.with_name(name))
        assert problem.tour_length(load_tour(tour, problem)) == lengths[name], name


@pytest.mark.parametrize("collection", ["tsplib", "instances"])
def test_every_instance_keeps_its_rounding_and_is_recognised(collection, shared):
    for name, length in published(shared / collection).items():
        problem = load(shared / collection / name)
        assert (problem.distances, problem.best_known) == ("tsplib", length), name


@pytest.mark.parametrize(("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)])
def test_the_check_values_in_the_format_definition(name, length, shared):
    problem = load(shared / "tsplib" / f"{name}.tsp")
    assert problem.tour_length(range(problem.cities)) == length

"""Files to problems and tours, and tours to files."""

from gpu_aco.formats.tours import load_tour, save_tour
from gpu_aco.formats.tsplib import load
from gpu_aco.formats.tsplib95_objects import from_tsplib95

__all__ = ["from_tsplib95", "load", "load_tour", "save_tour"]

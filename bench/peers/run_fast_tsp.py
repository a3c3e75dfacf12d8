"""fast-tsp as a command: `run_fast_tsp.py FILE SECONDS` prints its tour as JSON."""

import json
import sys
import time

import fast_tsp
import numpy as np

import gpu_aco

LONGEST = np.iinfo(np.uint16).max  # the most that fast-tsp accepts
LEAST_SECONDS = 0.05  # enough for a first tour when the matrix has used up the budget


def main(path: str, seconds: float) -> None:
    problem = gpu_aco.load(path)
    cities = np.arange(problem.cities)

    def row(city: int) -> np.ndarray:
        return problem.distance(city, cities)

    # The farthest city from a farthest city is close to the diameter; the few longer edges are clipped.
    diameter = row(int(row(0).argmax())).max()
    scale = LONGEST / max(diameter, LONGEST)
    matrix = np.empty((len(cities), len(cities)), np.uint16)
    for city in range(len(cities)):
        matrix[city] = np.minimum(row(city) * scale + 0.5, LONGEST)
    np.fill_diagonal(matrix, 0)
    # One busy thread so far, so CPU time is the time since the process started.
    left = max(seconds - time.process_time(), LEAST_SECONDS)
    tour = fast_tsp.find_tour(matrix, left, max_threads=1)
    print(json.dumps({"tour": problem.ids[tour].tolist()}))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))

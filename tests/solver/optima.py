"""Optimal lengths for tests, from code that shares nothing with the product's."""

import itertools

import numpy as np


def shortest_length(table):
    """By Held and Karp's dynamic programme."""
    others = len(table) - 1
    sets, paths = np.arange(2**others), np.full((2**others, others), np.inf)
    paths[2 ** np.arange(others), np.arange(others)] = table[-1, :-1]
    sizes = sum(sets >> city & 1 for city in range(others))
    for size, city in itertools.product(range(1, others), range(others)):
        before = sets[(sizes == size) & (sets >> city & 1 == 0)]
        paths[before | 1 << city, city] = (paths[before] + table[:-1, city]).min(axis=1)
    return (paths[-1] + table[:-1, -1]).min()

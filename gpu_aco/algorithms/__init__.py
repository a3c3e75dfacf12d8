"""One file an algorithm, named as the algorithm is. Each has a generator `search(colony, settings, run)`."""

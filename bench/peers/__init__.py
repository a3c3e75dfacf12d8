"""gpu-aco beside other TSP solvers on one core (Linux only): `python -m bench.peers --help`."""

"""The whole check of the `cuda` backend on a real GPU: `python -m bench.gpu_check --out FILE.json`."""

"""The live page of `gpu-aco serve`. Needs aiohttp."""

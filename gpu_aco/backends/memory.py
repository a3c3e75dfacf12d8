"""How much of the host's memory a job may take."""

SURELY_FREE = 1 << 28  # bytes; asking costs more time than a small job has


def free_bytes() -> int:
    import psutil

    return int(psutil.virtual_memory().available)

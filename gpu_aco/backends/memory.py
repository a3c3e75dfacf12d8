"""How much of the host's memory a job may take."""

import psutil


def free_bytes() -> int:
    return int(psutil.virtual_memory().available)

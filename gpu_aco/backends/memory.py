"""How much memory a job may take."""

from collections.abc import Callable

from gpu_aco.errors import BackendError

SURELY_FREE = 1 << 28  # bytes; asking costs more time than a small job has


def free_bytes() -> int:
    """On the host."""
    import psutil

    return int(psutil.virtual_memory().available)


def require(size: int, backend: str, ask_free: Callable[[], int]) -> None:
    """Refuses a job that would not fit, before anything is allocated for it."""
    if size > SURELY_FREE and size > (free := ask_free()):
        raise BackendError(
            f"this job needs {size / 1e9:.1f} GB and the {backend} backend has "
            f"{free / 1e9:.1f} GB free; use fewer ants or elite tours, or another backend"
        )

"""The errors that a user can act on. Each message is one line that names the cause."""


class GpuAcoError(Exception):
    """Base of every error that gpu-aco raises on purpose."""


class InputError(GpuAcoError, ValueError):
    """A file, problem, tour or setting that cannot be used as given."""


class BackendError(GpuAcoError, RuntimeError):
    """A backend that does not work here, or cannot hold the job."""

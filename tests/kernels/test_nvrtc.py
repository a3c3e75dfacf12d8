"""NVRTC needs no GPU, so every machine can compile the kernels as the cuda backend does."""

import io

import pytest

from bench.gpu_check.outcome import kernel_names
from gpu_aco.device import cuda

REASON = "needs the test extra, and one of the nvrtc, cuda12 and cuda13 extras"
pytest.importorskip("cuda.bindings", reason=REASON)
core = pytest.importorskip("cuda.core", reason=REASON)


# The code differs below sm_80, and for batches. Each compilation takes half a minute, so two cover both.
@pytest.mark.parametrize(("architecture", "batches"), [("sm_75", True), ("sm_90", False)])
def test_every_kernel_compiles_without_a_warning(architecture, batches):
    known = {"--std": "std", "--fmad": "fma", "-lineinfo": "lineinfo", "-ftz": "ftz"}
    known["--device-as-default-execution-space"] = "device_as_default_execution_space"
    flags = *cuda.OPTIONS, *cuda.ADDED_BY_CUPY
    given = {known[flag]: value for flag, _, value in (option.partition("=") for option in flags)}
    switches = {
        name: {"": True, "true": True, "false": False}.get(value, value) for name, value in given.items()
    }
    options = core.ProgramOptions(arch=architecture, **switches)
    log = io.StringIO()
    cubin = bytes(core.Program(cuda.source(batches), "c++", options).compile("cubin", logs=log).code)
    assert {name for name in kernel_names() if f".text.launch_{name}\0".encode() not in cubin} == set()
    assert "warning" not in log.getvalue()

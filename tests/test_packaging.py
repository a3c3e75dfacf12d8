"""Installs the package in the ways that users do, each into an environment of its own."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
from pathlib import Path

import pytest

pytest.importorskip("scikit_build_core", reason="needs the test extra")

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "instances" / "uniform50.tsp"
SOLVE = ["solve", SAMPLE, "--iterations", "3", "--json"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
# Such a build is several times quicker, and all the other tests run on an optimised one.
UNOPTIMISED = {"SKBUILD_CMAKE_BUILD_TYPE": "None"}
# The published instances are not ours to ship, so a made-up one borrows a fingerprint.
LOOK_UP = """
import sys, gpu_aco.problem
gpu_aco.problem.best_known.fingerprint = lambda *_: sys.argv[2]
print(gpu_aco.Problem.from_points([(x, 0) for x in range(int(sys.argv[1]))], "EUC_2D").best_known)
"""


def run(*command, cwd, check=True, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"CUDA_VISIBLE_DEVICES": "", **variables}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("packaging")


@pytest.fixture(scope="module")
def environment(folder):
    """Makes an environment with this one's packages, gpu-aco apart, and returns its `bin`."""
    dependencies = folder / "dependencies"
    dependencies.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "gpu_aco" not in entry.name:
            (dependencies / entry.name).symlink_to(entry)

    def make(name):
        venv.create(folder / name, symlinks=True)
        packages = sysconfig.get_path("purelib", "venv", {"base": folder / name})
        Path(packages, "dependencies.pth").write_text(f"{dependencies}\n")
        return folder / name / "bin"

    return make


@pytest.fixture(scope="module")
def sdist(folder):
    script = "import sys, scikit_build_core.build as backend; backend.build_sdist(sys.argv[1])"
    run(sys.executable, "-c", script, folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture
def checkout(sdist, tmp_path):
    """A copy of the working tree, uncommitted changes included."""
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path)
    return next(tmp_path.iterdir())


@pytest.fixture(scope="module")
def from_wheel(environment, sdist, folder):
    scripts = environment("wheel")
    run(scripts / "python", "-m", "pip", "wheel", *OFFLINE, sdist, cwd=folder, **UNOPTIMISED)
    run(scripts / "python", "-m", "pip", "install", *OFFLINE, *folder.glob("*.whl"), cwd=folder)
    return scripts


def assert_complete(scripts, elsewhere):
    result = json.loads(run(scripts / "gpu-aco", *SOLVE, cwd=elsewhere).stdout)
    assert (result["backend"], result["algorithm"]) == ("cpu", "hybrid")
    with (ROOT / "instances" / "best_known.csv").open(encoding="utf-8") as table:
        row = min(csv.DictReader(table), key=lambda row: int(row["cities"]))
    found = run(scripts / "python", "-c", LOOK_UP, row["cities"], row["fingerprint"], cwd=elsewhere)
    assert found.stdout.strip() == row["length"]
    script = "from gpu_aco.device import cuda; print(cuda.KERNELS, '__global__' in cuda.source())"
    kernels, whole = run(scripts / "python", "-c", script, cwd=elsewhere).stdout.rsplit(maxsplit=1)
    assert (Path(kernels).is_relative_to(scripts.parent), whole) == (True, "True")


def test_no_dependency_has_an_upper_bound_or_is_tsplib95_which_pins_its_own():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [each for each in dependencies if not re.fullmatch(r"(?!tsplib95)[\w-]+>=[\d.]+", each)] == []


def test_a_wheel_built_from_the_sdist(from_wheel, tmp_path):
    assert_complete(from_wheel, tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_install_from_a_git_url(environment, checkout, tmp_path):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *step, cwd=checkout)
    scripts = environment("git")
    install = scripts / "python", "-m", "pip", "install", *OFFLINE, f"git+{checkout.as_uri()}"
    run(*install, cwd=tmp_path, **UNOPTIMISED)
    shutil.rmtree(checkout)
    assert_complete(scripts, tmp_path)


def test_with_no_compiler_it_solves_on_numpy_and_says_so(environment, sdist, tmp_path):
    scripts = environment("no-compiler")
    run(
        scripts / "python",
        "-m",
        "pip",
        "install",
        *OFFLINE,
        sdist,
        cwd=tmp_path,
        CXX=str(tmp_path / "absent"),
    )
    done = run(scripts / "gpu-aco", *SOLVE, cwd=tmp_path)
    assert json.loads(done.stdout)["backend"] == "numpy"
    (notice,) = done.stderr.splitlines()
    assert "numpy" in notice and "C++ compiler" in notice


def test_a_kernel_that_does_not_compile_fails_the_install(environment, checkout):
    (checkout / "kernels" / "host.cpp").write_text("#error planted\n")
    done = run(
        environment("broken") / "python", "-m", "pip", "install", *OFFLINE, ".", cwd=checkout, check=False
    )
    assert done.returncode != 0
    assert "planted" in done.stderr


def test_python_started_in_a_checkout_finds_the_installed_library(from_wheel, checkout):
    script = f"import gpu_aco; print(gpu_aco.solve({str(SAMPLE)!r}, iterations=3).backend, gpu_aco.__file__)"
    printed = run(from_wheel / "python", "-c", script, cwd=checkout).stdout
    assert printed == f"cpu {checkout / 'gpu_aco' / '__init__.py'}\n"


def test_a_stale_host_library_is_an_error(from_wheel, checkout):
    with (checkout / "kernels" / "common" / "choice.cuh").open("a") as kernel:
        kernel.write("constexpr int ADDED = 1;\n")
    done = run(from_wheel / "python", "-m", "gpu_aco.cli", *SOLVE, cwd=checkout, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "choice.cuh has changed" in done.stderr


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("printed", "target"),
    [
        ("580.65.06, 9.0", '".[cuda13]"'),
        ("590.44, 12.0", '".[cuda13]"'),
        ("580.65.06, 7.0", '".[cuda12]"'),
        ("550.54.15, 8.6", '".[cuda12]"'),
        ("580.65.06, 6.1", '"."'),
        ("470.82.01, 8.0", '"."'),
        ("NVIDIA-SMI has failed because it could not communicate with the NVIDIA driver", '"."'),
    ],
)
def test_make_takes_the_extra_that_suits_the_driver(checkout, tmp_path, printed, target):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{printed}'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    path = os.pathsep.join([str(tmp_path), *os.get_exec_path()])
    assert f"--editable {target}\n" in run("make", "--dry-run", cwd=checkout, PATH=path, MAKEFLAGS="").stdout

"""The inputs and options of `gpu-aco batch`, checked before any job runs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from gpu_aco.batch import manifest
from gpu_aco.batch.inputs import InputFinder
from gpu_aco.batch.jobs import Job, JobOptions, JobRequest, jobs_of
from gpu_aco.batch.messages import Options
from gpu_aco.batch.slots import HardwareRequest
from gpu_aco.cli import reading
from gpu_aco.errors import InputError
from gpu_aco.formats.text import faults_of, quoted, read_bytes, read_text, suffix
from gpu_aco.settings import RUN_OPTIONS, check_options
from gpu_aco.solver.setup import method_for

NAMES_SHOWN = 3


def jobs_and_hardware(
    inputs: Iterable[str], given: Options, known: list[click.Option], say: Callable[[str], None]
) -> tuple[list[Job], HardwareRequest]:
    devices, device, workers = (given.pop(name, None) for name in ("devices", "device", "workers"))
    if device is not None:
        check_options(device=device)
        if devices is not None:
            raise click.UsageError("give --device or --devices, not both")
        devices = (device,)

    finder, requests = InputFinder(), list[JobRequest]()
    for name in inputs:
        if suffix(name) == ".toml":
            for path in finder.files(name, Path()):
                requests += _from_manifest(path, given, known, finder)
        else:
            requests += _requests(finder.files(name, Path()), given)
    named = {request.path for request in requests} if finder.passed_over else set()
    if passed := [str(path) for path in finder.passed_over - named]:
        more = f" and {len(passed) - NAMES_SHOWN} more" * (len(passed) > NAMES_SHOWN)
        say(f"passing over {', '.join(sorted(passed)[:NAMES_SHOWN])}{more}; name a file to have it solved")
    if not requests:
        raise InputError(f"there is no problem file in {', '.join(inputs)}")

    searches = [options.search for options in {request.options for request in requests}]
    backends = frozenset(search.get("backend", "auto") for search in searches)
    threads = max(search.get("threads", 0) for search in searches) or None
    hardware = HardwareRequest(backends, devices, workers, threads)
    if devices is not None and not hardware.takes_gpu:
        raise click.UsageError(f"--devices chooses GPUs, so it does not apply to the {min(backends)} backend")
    return jobs_of(requests), hardware


def without_defaults(options: Options) -> Options:
    """False is the default of a plain flag, but it is a choice in a pair such as --header/--no-header."""
    pairs = {option.name for option in reading.reading_options() if option.secondary_opts}
    return {
        name: value
        for name, value in options.items()
        if value is not None and (value is not False or name in pairs)
    }


def _from_manifest(
    path: Path, given: Options, known: list[click.Option], finder: InputFinder
) -> Iterator[JobRequest]:
    """A job's own options override the command's, which override the manifest's shared ones."""
    with faults_of(path):
        shared, entries = manifest.read(path)
        shared = _converted(shared, known, path.parent) | given
        for number, (names, own) in enumerate(entries, 1):
            with faults_of(f"job {number}"):
                files = [file for name in names for file in finder.files(name, path.parent)]
                if not files:
                    raise InputError(f"there is no problem file in {', '.join(names)}")
                yield from _requests(files, shared | _converted(own, known, path.parent))


def _converted(written: Options, known: list[click.Option], base: Path) -> Options:
    """Converts each value as its command-line option would convert the same text."""
    options = {option.name: option for option in known if option.name != "device"}
    converted = {}
    for name, value in written.items():
        if name not in options:
            raise InputError(f"{quoted(name)} is no option of a job; docs/reference/batch.md lists them")
        try:
            text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
            converted[name] = options[name].type(text)
        except click.BadParameter as error:
            raise InputError(f"{name}: {error.message}") from None
        if isinstance(options[name].type, click.Path):
            converted[name] = base / converted[name]
    return converted


def _requests(files: list[Path], options: Options) -> list[JobRequest]:
    search = without_defaults(options)
    if search.get("backend") == "auto":
        del search["backend"]
    runs, tour, how = search.pop("runs", 1), search.pop("initial_tour", None), reading.take(search)
    suffixes = _suffixes(search.pop("format")) if "format" in search else frozenset()
    if costs := how.get("costs"):  # a worker may be on another machine, so it gets the content
        with faults_of(costs):
            how["costs"] = Path(costs).name, read_bytes(costs)
    check_options(**{name: search.get(name) for name in RUN_OPTIONS})
    settings = {
        name: value for name, value in search.items() if name not in (*RUN_OPTIONS, "algorithm", "bound")
    }
    method_for(search.get("algorithm"), settings, compiled=search.get("backend") != "numpy")
    shared = JobOptions(how, search, None if tour is None else read_text(tour))
    return [JobRequest(file, runs, shared, suffixes) for file in files]


def _suffixes(names: str) -> frozenset[str]:
    from gpu_aco.view.output import SUFFIXES

    suffixes = frozenset(f".{name.strip(' .').lower()}" for name in names.split(","))
    for unknown in sorted(suffixes.difference(SUFFIXES)):
        known = ", ".join(each[1:] for each in SUFFIXES)
        raise InputError(f"there is no route format {quoted(unknown[1:])}; the formats are {known}")
    return suffixes

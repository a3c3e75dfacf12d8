"""`gpu-aco batch`"""

import json
from typing import TYPE_CHECKING, Any

import click

from gpu_aco.cli.options import search_options
from gpu_aco.cli.reading import reading_options
from gpu_aco.errors import BackendError, InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from gpu_aco.batch.executor import Executor
    from gpu_aco.batch.places import Wish

SOME_FAILED, CUT_SHORT, SIGNALLED = 1, 3, 128

TLS_FILE = click.Path(exists=True, dir_okay=False)
HELP = {  # where solve's would mislead
    "time": "For each job, reading included.",
    "seed": "Of the first run; the next has N + 1.",
    "threads": "For each job on the CPU.  [default: its share of the cores]",
    "device": "The same as --devices N.",
}


def job_options() -> list[click.Option]:
    """Those that a manifest may give too."""
    options = [
        click.Option(["--runs"], type=click.IntRange(1), metavar="N", help="Of each input.  [default: 1]"),
        click.Option(["--initial-tour"], metavar="FILE", help="A TSPLIB tour that each job starts from."),
        *reading_options(),
        *search_options(),
    ]
    for option in options:
        option.help = HELP.get(str(option.name), option.help)
    return options


def gpu_numbers(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() for word in words):
        raise ValueError(f"{text!r} is not like 0,1: the visible GPUs are numbered from 0")
    return tuple(sorted(set(map(int, words))))


@click.command(short_help="Solve many files, and resume after a crash.")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--out", required=True, metavar="DIR", help="The folder for results and tours.")
@click.option("--devices", type=gpu_numbers, metavar="0,1", help="The GPUs to use.  [default: all visible]")
@click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Jobs at once.  [default: one a GPU, or a core]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.option("--tls-ca-file", type=TLS_FILE, help="The certificate authority of the scheduler.")
@click.option("--tls-cert", "tls_client_cert", type=TLS_FILE, help="This client's certificate.")
@click.option("--tls-key", "tls_client_key", type=TLS_FILE, help="This client's private key.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as one JSON object.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress and no notices; failures still show.")
def batch(
    inputs: tuple[str, ...], out: str, scheduler: str | None, as_json: bool, quiet: bool, **options: Any
) -> int:
    """Solve each INPUT: a file, a folder, a glob, a TOML manifest, or a .npy of the shape (count, n, 2).

    The same command goes on where it stopped. Exit status: 0 if every job is done, 1 if any failed, 2 for
    bad usage, 3 if a full disk or a lost scheduler or GPU cut the batch short.
    """
    from contextlib import closing
    from pathlib import Path

    from gpu_aco.batch import folder, summary
    from gpu_aco.batch.backlog import Backlog
    from gpu_aco.batch.coordinator import Coordinator
    from gpu_aco.cli.batch_progress import Display
    from gpu_aco.cli.batch_requests import jobs_and_wish

    given = {name: value for name, value in options.items() if value is not None and value is not False}
    tls = {name: given.pop(name) for name in list(given) if name.startswith("tls_")}
    if tls and scheduler is None:
        raise click.UsageError("the --tls options are for --scheduler")
    if "" in (out, scheduler):
        raise click.UsageError(f"{'--scheduler' if out else '--out'} is empty")
    display = Display(quiet)
    jobs, wish = jobs_and_wish(inputs, given, job_options(), display.say)

    with folder.opened(Path(out).expanduser(), jobs) as results:
        backlog = Backlog(results)
        if done := sum(job.count for job in jobs) - backlog.count:
            display.say(f"{done} done already, {backlog.count} to go")
        try:
            if backlog.count:
                with closing(_executor(scheduler, tls, wish, display.say)) as executor, display:
                    results.prepare()
                    Coordinator(results, backlog, executor, wish, display).run()
            else:
                results.prepare()
            groups = results.summarise()
        except (OSError, BackendError) as error:
            cause = (
                f"{error.filename}: {error.strerror}"
                if isinstance(error, OSError) and error.filename
                else error
            )
            display.say(f"gpu-aco: error: {cause}; the same command goes on from here", fault=True)
            return CUT_SHORT
    click.echo(json.dumps(summary.to_dict(groups)) if as_json else summary.table(groups))
    if display.signal and any(group.done + group.failed < group.jobs for group in groups):
        display.say("stopped; the same command goes on from here")
        return SIGNALLED + display.signal
    return SOME_FAILED if any(group.failed for group in groups) else 0


batch.params += job_options()


def _executor(
    scheduler: str | None, tls: dict[str, str], wish: "Wish", say: "Callable[[str], None]"
) -> "Executor":
    if scheduler is None:
        from gpu_aco.batch.local import Local

        local = Local()
        wish.check(*local.hosts())
        return local
    try:
        from gpu_aco.batch.cluster import Cluster
    except ModuleNotFoundError as error:
        raise InputError(f'--scheduler needs {error.name}: pip install "gpu-aco[cluster]"') from None
    return Cluster(scheduler, tls, say)

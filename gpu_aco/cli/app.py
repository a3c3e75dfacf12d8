"""The command group, and the one place where errors become messages."""

import io
import os
import sys

import click

from gpu_aco.cli.batch import batch
from gpu_aco.cli.bench import bench
from gpu_aco.cli.fetch import fetch
from gpu_aco.cli.info import info
from gpu_aco.cli.length import length
from gpu_aco.cli.plot import plot
from gpu_aco.cli.rules import rules
from gpu_aco.cli.serve import serve
from gpu_aco.cli.solve import solve
from gpu_aco.errors import GpuAcoError

PROGRAM = "gpu-aco"
FAILURE = 2


@click.group(
    commands=[solve, length, plot, batch, serve, bench, rules, fetch, info],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name=PROGRAM, message="%(prog)s %(version)s")
def app() -> None:
    """An ant colony solver for large travelling salesman problems."""


def run(started: float) -> int:
    """The exit status. `started` is the `time.monotonic()` instant from which time limits count."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a NAME may have letters that the terminal lacks
    try:
        return app.main(sys.argv[1:] or ["--help"], PROGRAM, standalone_mode=False, obj=started) or 0
    except click.ClickException as error:
        message = error.format_message()
    except GpuAcoError as error:
        message = str(error)
    except MemoryError:
        message = "out of memory"
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        # If it was stdout that failed, the flush at exit must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    click.echo(f"{PROGRAM}: error: {' '.join(message.splitlines())}", err=True)
    return FAILURE

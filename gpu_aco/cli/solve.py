"""`gpu-aco solve`"""

from typing import Any

import click

import gpu_aco
from gpu_aco import settings
from gpu_aco.cli.options import setting_options


@click.command(short_help="Find a short tour.")
@click.argument("file", type=click.Path())
@click.option("--time", type=float, metavar="SECONDS", help="Stop this long after the process started.")
@click.option("--iterations", type=int, metavar="N", help="Stop after N iterations.")
@click.option("--target", type=float, metavar="LENGTH", help="Stop at a tour this short.")
@click.option("--seed", type=int, metavar="N", help="With --iterations, one seed gives one tour.")
@click.option("--backend", type=click.Choice(settings.BACKENDS), help="Where to run.  [default: auto]")
@click.option("--threads", type=int, metavar="N", help="Threads of the cpu backend.  [default: all cores]")
@click.option("--device", type=int, metavar="N", help="The GPU of the cuda backend.")
@click.option("--algorithm", type=click.Choice(list(settings.ALGORITHMS)), help="The search to run.")
@click.option("-o", "--output", metavar="FILE", help="Write a TSPLIB tour; - for standard output.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress and no notices.")
@click.pass_obj
def solve(
    started: float, /, file: str, output: str | None, as_json: bool, quiet: bool, **options: Any
) -> None:
    """Find a short tour of the TSPLIB problem FILE, which may be gzipped, or - for standard input.

    With no limit given, the effort suits the problem's size. Ctrl-C stops early and keeps the best tour.
    """
    from gpu_aco.cli import report
    from gpu_aco.cli.watch import Watch

    output = report.checked_output(output, file, as_json)
    problem = gpu_aco.load(file)
    given = {name: value for name, value in options.items() if value is not None}
    with Watch(quiet) as watch:
        result = gpu_aco.solve(problem, progress=watch, started=started, **given)
    if result.notice and not quiet:
        click.echo(result.notice, err=True)
    report.deliver(problem, result, output, as_json)


solve.params += setting_options(settings.ALGORITHMS)

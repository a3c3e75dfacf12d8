"""`gpu-aco solve`"""

from dataclasses import replace
from typing import Any

import click

import gpu_aco
from gpu_aco.cli import reading
from gpu_aco.cli.length import optimum_option
from gpu_aco.cli.options import search_options
from gpu_aco.cli.plot import Plots, plot_options


@click.command(short_help="Find a short tour.")
@click.argument("file", type=click.Path())
@click.option(
    "-o",
    "--output",
    "paths",
    metavar="FILE",
    multiple=True,
    help="Write the route as .tour, .sol, .csv, .tsv, .xlsx, .json, .geojson, .gpx, .svg, .html, .png or "
    ".pdf. May be repeated. With -, print a TSPLIB tour.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress and no notices.")
@click.option("--initial-tour", metavar="FILE", help="Start from this tour; the result is never longer.")
@optimum_option
@click.option(
    "--bound",
    is_flag=True,
    default=None,
    help="Also compute a lower bound, and say how far above the optimum the tour is at most.",
)
@click.pass_obj
def solve(
    started: float,
    /,
    file: str,
    paths: tuple[str, ...],
    as_json: bool,
    quiet: bool,
    initial_tour: str | None,
    optimum: float | None,
    **options: Any,
) -> None:
    """Find a short tour of the problem in FILE; - is standard input.

    FILE may be a TSPLIB file, a table or workbook of points, a distance matrix, a list of edges, or a map
    file such as GeoJSON or GPX.

    With no limit given, the effort suits the problem's size. Ctrl-C stops early and keeps the best tour.
    """
    from gpu_aco import formats
    from gpu_aco.cli.outputs import Outputs
    from gpu_aco.cli.report import gap_percent
    from gpu_aco.cli.watch import Watch

    if file == initial_tour == "-":
        raise click.UsageError("FILE and --initial-tour cannot both be standard input")
    loaded = formats.read(file, **reading.take(options))
    sources, initial_file = [file, *loaded.sources], [initial_tour] if initial_tour else []
    outputs = Outputs(loaded, paths, as_json, sources)
    outputs.protect(initial_file)
    plots = Plots.take(options, loaded, sources, others=[*outputs.paths, *initial_file])
    initial = None if initial_tour is None else loaded.load_tour(initial_tour)
    limits = {name: options.pop(name) for name in ("time", "iterations", "target")}
    given = {name: value for name, value in options.items() if value is not None}

    def with_gap(report: Any) -> Any:
        """A Progress or a Result, with its gap measured from --optimum."""
        return replace(report, gap_percent=gap_percent(report.length, optimum)) if optimum else report

    checkpoints = outputs.checkpoints()
    with gpu_aco.Solver(loaded.problem, initial_tour=initial, **given) as solver:
        with Watch(quiet) as watch:

            def observe(progress: "gpu_aco.Progress") -> bool:
                plots.observe(solver, progress)
                for checkpoint in checkpoints:
                    checkpoint(progress)
                return watch(with_gap(progress))

            result = with_gap(solver.run(**limits, progress=observe, started=started))
        if result.notice and not quiet:
            click.echo(result.notice, err=True)
        outputs.deliver(result, optimum, quiet)
        plots.draw(solver, result)


solve.params += [*reading.reading_options(), *plot_options(), *search_options()]

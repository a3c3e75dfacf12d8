"""`gpu-aco length`"""

from typing import Any

import click

from gpu_aco.cli import reading


@click.command(short_help="Check a tour and print its length.")
@click.argument("file", type=click.Path())
@click.argument("tour", type=click.Path())
def length(file: str, tour: str, **options: Any) -> None:
    """Check that TOUR visits every city of the problem FILE once, and print its length.

    TOUR is anything that `solve -o` writes, or a list of ids. Either may be - for standard input.
    """
    if file == tour == "-":
        raise click.UsageError("FILE and TOUR cannot both be standard input")

    from gpu_aco import formats

    loaded = formats.read(file, **reading.take(options))
    route = loaded.load_route(tour)
    problem = loaded.problem.constrained(open=True) if route.open else loaded.problem
    click.echo(problem.tour_length(route.tour))


length.params += reading.reading_options()

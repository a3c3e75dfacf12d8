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
    loaded, tour_read = reading.with_tour(file, tour, options)
    click.echo(loaded.problem.tour_length(tour_read))


length.params += reading.reading_options()

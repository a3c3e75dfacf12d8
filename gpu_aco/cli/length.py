"""`gpu-aco length`"""

import click


@click.command(short_help="Check a tour and print its length.")
@click.argument("file", type=click.Path())
@click.argument("tour", type=click.Path())
def length(file: str, tour: str) -> None:
    """Check that TOUR visits every city of the TSPLIB problem FILE once, and print its length.

    Either may be - for standard input.
    """
    if file == tour == "-":
        raise click.UsageError("FILE and TOUR cannot both be standard input")

    from gpu_aco.formats import load, load_tour

    problem = load(file)
    click.echo(problem.tour_length(load_tour(tour, problem)))

"""Options that several commands share."""

from collections.abc import Callable, Iterable

import click

from gpu_aco import settings


def search_options() -> list[click.Option]:
    """The limits, the backend, the algorithm and its settings. Each is None unless it is given."""
    numbers = (
        ("--time", float, "SECONDS", "Stop after this long, start-up and reading included."),
        ("--iterations", int, "N", "Stop after N iterations."),
        ("--target", float, "LENGTH", "Stop at a tour this short."),
        ("--seed", int, "N", "With --iterations, one seed gives one tour."),
        ("--threads", int, "N", "Threads of the cpu backend.  [default: all cores]"),
        ("--device", int, "N", "The GPU of the cuda backend."),
    )
    return [
        *(click.Option([name], type=kind, metavar=shown, help=text) for name, kind, shown, text in numbers),
        click.Option(
            ["--backend"], type=click.Choice(settings.BACKENDS), help="Where to run.  [default: auto]"
        ),
        click.Option(
            ["--algorithm"], type=click.Choice(list(settings.ALGORITHMS)), help="The search to run."
        ),
        *setting_options(settings.ALGORITHMS),
    ]


def setting_options(algorithms: Iterable[str]) -> list[click.Option]:
    """One for each setting that any of the algorithms takes."""
    taken = {name for algorithm in algorithms for name in settings.ALGORITHMS[algorithm].__dataclass_fields__}
    return [
        click.Option(
            ["--" + option.name.replace("_", "-")],
            type=click.Choice(option.choices) if option.choices else option.type,
            help=option.help,
        )
        for option in settings.options()
        if option.name in taken
    ]


def names_from(choices: Iterable[str]) -> Callable[[str], list[str]]:
    """An option's type: names with commas between them."""

    def names(text: str) -> list[str]:
        choice = click.Choice(list(choices))
        return list(dict.fromkeys(choice(name.strip()) for name in text.split(",")))

    return names

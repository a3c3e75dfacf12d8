"""Options that several commands share."""

from collections.abc import Callable, Iterable

import click

from gpu_aco import settings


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

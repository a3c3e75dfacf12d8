"""Options that several commands share."""

from collections.abc import Callable, Iterable

import click

from gpu_aco import settings

_METAVARS = {"time": "SECONDS", "target": "LENGTH"}


def search_options() -> list[click.Option]:
    """The limits, the backend, the algorithm and its settings. Each is None unless it is given."""
    common = *settings.RUN_OPTIONS.values(), settings.ALGORITHM
    return [*map(for_click, common), *setting_options(settings.ALGORITHMS)]


def setting_options(algorithms: Iterable[str]) -> list[click.Option]:
    """One for each setting that any of the algorithms takes."""
    taken = {name for algorithm in algorithms for name in settings.ALGORITHMS[algorithm].__dataclass_fields__}
    return [for_click(option) for option in settings.options() if option.name in taken]


def for_click(option: settings.Option) -> click.Option:
    return click.Option(
        ["--" + option.name.replace("_", "-")],
        type=click.Choice(option.choices) if option.choices else option.type,
        metavar=_METAVARS.get(option.name),
        help=option.help,
    )


def names_from(choices: Iterable[str]) -> Callable[[str], list[str]]:
    """An option's type: names with commas between them."""

    def names(text: str) -> list[str]:
        choice = click.Choice(list(choices))
        return list(dict.fromkeys(choice(name.strip()) for name in text.split(",")))

    return names

"""`gpu-aco serve`"""

from importlib.util import find_spec
from typing import Any

import click

from gpu_aco.cli import reading
from gpu_aco.cli.options import search_options
from gpu_aco.errors import InputError


@click.command(short_help="Watch and steer a search in the browser.")
@click.argument("file", type=click.Path(), required=False)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="On 127.0.0.1; 0 takes a free one.")
@click.option("--browser/--no-browser", default=None, help="Open the page.  [default: at a local screen]")
def serve(file: str | None, port: int | None, browser: bool | None, **options: Any) -> None:
    """Serve a page that shows the search live, on the cities of FILE or on those that you place.

    The options of the search fill the page's form. Ctrl-C ends the server.
    """
    if find_spec("aiohttp") is None:
        raise InputError('the page needs aiohttp; reinstall with `pip install ".[web]"`')

    from pathlib import Path
    from tempfile import TemporaryDirectory

    from gpu_aco import formats
    from gpu_aco.view.page import server
    from gpu_aco.view.page.browser import is_at_hand, show

    how = reading.take(options)
    if file is None and any(how.values()):
        raise click.UsageError("the options for reading a file need a FILE")
    source = None if file is None else formats.read(file, **how)
    given = {name: value for name, value in options.items() if value is not None}
    with TemporaryDirectory() as private:

        def ready(address: str, port: int) -> None:
            click.echo(f"Open {address}")
            click.echo(f"On another machine, after `ssh -L {port}:127.0.0.1:{port} THIS-HOST`.", err=True)
            click.echo("Ctrl-C ends the server.", err=True)
            if is_at_hand() if browser is None else browser:
                show(address, Path(private))

        server.serve(source, port, given, ready)


serve.params += [*reading.reading_options(), *search_options()]

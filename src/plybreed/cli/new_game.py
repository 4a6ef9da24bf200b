"""`plybreed new-game`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, Force, command_line, path_argument, report
from plybreed.support.errors import InputError, known_name, printable, quote
from plybreed.support.files import names_python_file, read_text
from plybreed.support.writing import check_new_file, write_safely


def new_game(
    name: Annotated[str, Argument(metavar="NAME", help="The file to write, with or without .py.")],
    example: Annotated[
        str | None, Option("--from", metavar="EXAMPLE", help="Copy this example, such as pig.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a working game, to change into your own."""
    from plybreed.games.examples import EXAMPLES, TEMPLATE, example_file

    source = example_file(known_name(example, EXAMPLES, "example")) if example else TEMPLATE
    path = Path(name if names_python_file(name) else f"{name}.py").expanduser()
    if not path.name[: -len(".py")].strip(". ") or printable(name) != name:
        raise InputError(f"{quote(name)} is no name for a file. Try one such as my-game.")
    check_new_file(path, force)
    write_safely(path, read_text(source))
    text = (
        f"Wrote {path}, which works as it is. Edit its rules, and then:\n"
        f"Check it:    {command_line('check-game', path_argument(path))}\n"
        f"Play it:     {command_line('play', path_argument(path), 'mcts')}\n"
        f"Train a bot: {command_line('train', path_argument(path))}"
    )
    report(as_json, {"file": str(path)}, text)

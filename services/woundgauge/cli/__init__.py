"""The `woundgauge` command."""

import io
import sys
from importlib.metadata import entry_points
from typing import Any

import click

from woundgauge import WoundgaugeError, __version__


class _Commands(click.Group):
    """Finds the commands through entry points, and turns a refusal into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group="woundgauge.commands").names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found = entry_points(group="woundgauge.commands", name=cmd_name)
        return next((entry.load() for entry in found), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except (WoundgaugeError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(__version__)
def main() -> None:
    """Measure wounds in photos. Not a cleared medical device."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # "cm²" on an ASCII terminal

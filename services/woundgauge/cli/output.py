"""Printing, for people and for programs."""

import json
from typing import Any

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.console import Console


def console(stderr: bool = False) -> Console:
    """Prints users' text as text, and wraps no line that goes to a file."""
    screen = Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)
    if not screen.is_terminal:
        screen.width = 160
    return screen


def printable(text: object) -> str:
    """A file's name may hold control characters, or bytes that are no text at all."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def as_dict(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True)


def echo_json(record: dict[str, Any]) -> None:
    click.echo(json.dumps(record))

"""`woundgauge heal`."""

from pathlib import Path
from typing import Any

import click

from woundgauge.api.plain import from_plain, short_names
from woundgauge.cli import options
from woundgauge.cli.batch import read_photo
from woundgauge.cli.heal_report import print_healing
from woundgauge.cli.output import as_dict, echo_json
from woundgauge.cli.saved import about_file, read_replies, read_visits
from woundgauge.cli.scale import scale_hints, scale_options
from woundgauge.client import Client
from woundgauge.errors import InvalidInputError
from woundgauge.v1.healing_pb2 import Aetiology, AssessHealingRequest, Site, Visit
from woundgauge.v1.quantification_pb2 import QuantifyResponse

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", required=False, type=_FILE)
@click.option(
    "--visit",
    "dated",
    type=(str, _FILE),
    multiple=True,
    metavar="DATE FILE",
    help="A photo, or a .json file from `assess --json`. Repeat it for each visit.",
)
@click.option(
    "--aetiology", type=click.Choice(short_names(Aetiology.DESCRIPTOR)), help="The wound's cause."
)
@click.option("--site", type=click.Choice(short_names(Site.DESCRIPTOR)), help="Where the wound is.")
@options.json_option
@scale_options
@options.server_option
@options.bundle_option
def heal(
    file: Path | None,
    dated: tuple[tuple[str, Path], ...],
    aetiology: str | None,
    site: str | None,
    as_json: bool,
    server: str | None,
    bundle: Path | None,
    **scale: Any,
) -> None:
    """Score one wound, follow it over its visits, and advise on debridement.

    FILE lists the visits in TOML or JSON, in the fields of AssessHealingRequest, with paths for
    `photo` and `earlier_reply`. The scale options serve each photo that has no scale of its own.

    \b
      site = "heel"
      [[visits]]
      time = 2026-03-01
      photo = "march.jpg"
      scale.marker_side_mm = 20
      clinical = { exudate = "light", temperature_celsius = 37.2, pus = false }
    """
    if not (file or dated):
        raise click.UsageError("Give a FILE of visits, or --visit DATE FILE.")
    fields, paths = read_visits(file) if file else ({"visits": []}, [])
    for time, path in dated:
        fields["visits"].append({"time": time})
        paths.append({"earlier_reply" if path.suffix.lower() == ".json" else "photo": path})
    fields |= {name: value for name, value in (("aetiology", aetiology), ("site", site)) if value}
    request = from_plain(AssessHealingRequest, fields)
    with Client(server, bundle=bundle) as client:
        for visit, named in zip(request.visits, paths, strict=True):
            for kind, path in named.items():
                with about_file(path):
                    reply = (
                        _saved(path) if kind != "photo" else _measured(client, path, visit, scale)
                    )
                visit.earlier_reply.CopyFrom(reply)
        response = client.assess_healing(**{f.name: value for f, value in request.ListFields()})
    for assessed in response.visits:
        if "photo" in paths[assessed.index]:
            assessed.quantification.CopyFrom(request.visits[assessed.index].earlier_reply)
    if as_json:
        echo_json(as_dict(response))
    else:
        print_healing(response)


def _measured(client: Client, path: Path, visit: Visit, scale: dict[str, Any]) -> QuantifyResponse:
    """Each photo has a call of its own, since a long series would not fit one message."""
    reply = client.quantify(
        read_photo(path),
        scale=visit.scale if visit.HasField("scale") else scale_hints(scale),
        outline=visit.outline if visit.HasField("outline") else None,
    )
    visit.ClearField("scale")
    visit.ClearField("outline")
    return reply


def _saved(path: Path) -> QuantifyResponse:
    replies = read_replies(path.read_bytes())
    if len(replies) != 1 or not isinstance(replies[0], QuantifyResponse):
        raise InvalidInputError("FILE_UNUSABLE", "It must hold one photo's `assess --json`.")
    return replies[0]

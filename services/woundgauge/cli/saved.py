"""Reads what users keep: lists of visits, and the replies that `--json` printed."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

from woundgauge.api.plain import from_plain, invalid_field, without_repeats
from woundgauge.cli.output import printable
from woundgauge.client import Assessment
from woundgauge.errors import InvalidInputError, LimitError
from woundgauge.v1.dfu_pb2 import ClassifyResponse
from woundgauge.v1.healing_pb2 import AssessHealingResponse
from woundgauge.v1.quantification_pb2 import QuantifyResponse

_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)
_KINDS_BY_FIELD: dict[str, type[Assessment]] = {
    "trend": AssessHealingResponse,
    "ulcer_probability": ClassifyResponse,
    "wound": QuantifyResponse,
}


@contextmanager
def about_file(name: object) -> Iterator[None]:
    """A refusal from within names the file."""
    try:
        try:
            yield
        except UnicodeDecodeError:
            raise InvalidInputError("FILE_UNUSABLE", "Save it as UTF-8 text.") from None
        except (json.JSONDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
            raise InvalidInputError("FILE_UNUSABLE", f"It cannot be read: {error}") from None
    except (InvalidInputError, LimitError) as error:
        raise type(error)(error.reason, f"{printable(name)}: {error}", **error.metadata) from None


def read_visits(path: Path) -> tuple[dict[str, Any], list[dict[str, Path]]]:
    """The fields of a healing request, and for each visit the file that it names."""
    with about_file(path):
        text = path.read_text("utf-8-sig")
        fields = _DECODER.decode(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
        visits = fields.get("visits") if isinstance(fields, dict) else None
        if not isinstance(visits, list) or not all(isinstance(visit, dict) for visit in visits):
            raise invalid_field("visits", "list the visits, in TOML each under [[visits]]")
        if fields.pop("format_version", 1) != 1:
            raise invalid_field("format_version", "this release reads version 1")
        paths = []
        for index, visit in enumerate(visits):
            time = visit.get("time")
            if isinstance(time, datetime) and time.tzinfo is None:
                time = time.astimezone()  # TOML's local time
            if isinstance(time, date):
                visit["time"] = time.isoformat()
            kinds = [k for k in ("photo", "earlier_reply") if isinstance(visit.get(k), str)]
            if kinds and {"photo", "earlier_reply"} <= visit.keys():
                raise invalid_field(f"visits.{index}.earlier_reply", "give it or a photo, not both")
            paths.append({kind: path.parent / visit.pop(kind).replace("\\", "/") for kind in kinds})
    return fields, paths


def read_replies(content: bytes) -> list[Assessment]:
    """One JSON object, or several in a row."""
    text = content.decode("utf-8-sig").strip()
    replies: list[Assessment] = []
    while text:
        record, end = _DECODER.raw_decode(text)
        text = text[end:].lstrip()
        names = record if isinstance(record, dict) else ()
        kind = next((kind for name, kind in _KINDS_BY_FIELD.items() if name in names), None)
        if kind is None:
            cause = f"Item {len(replies) + 1} is no assessment from assess, heal or classify."
            raise InvalidInputError("FILE_UNUSABLE", cause)
        record.pop("photo", None)  # the commands add the file's name
        replies.append(from_plain(kind, record))
    return replies

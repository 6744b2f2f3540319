"""Opens a folder for labelling, and serves it."""

import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import uvicorn

from woundgauge.errors import UnavailableError
from woundgauge_lab.workbench.browser.app import create_app
from woundgauge_lab.workbench.browser.workspace import Workspace
from woundgauge_lab.workbench.photos import Entry, list_photos
from woundgauge_lab.workbench.regions import propose
from woundgauge_lab.workbench.store import has_published_labels
from woundgauge_verification.files import FileError


def default_out(folder: Path) -> Path:
    """A published dataset is left as it is, and its new labels go beside it."""
    folder = folder.resolve()
    return folder.with_name(f"{folder.name}-labels") if has_published_labels(folder) else folder


def photos_within(
    folder: Path, out: Path, split: str, sources: Sequence[Path], warn: Callable[[str], None]
) -> list[Entry]:
    """Neither a link nor a row of `cases.csv` leads out of the folders that the user named."""
    roots = [each.resolve() for each in (folder, *sources)]
    entries, outside = [], []
    for entry in list_photos(folder, out, split, sources):
        if entry.path and any(map(entry.path.resolve().is_relative_to, roots)):
            entries.append(entry)
        else:
            outside.append(entry.name)
    if outside:
        warn(
            f"Left out {len(outside)} photo(s) outside {folder}, such as {outside[0]!r}. "
            "To label them, give their folder with --data."
        )
    if not entries:
        raise FileError(folder, "there is no photo here; name a folder of photos or one dataset")
    return entries


def serve(workspace: Workspace, port: int, announce: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        message = f"Cannot listen on port {port} ({error.strerror}); choose another --port"
        raise UnavailableError("PORT_IN_USE", message) from error
    with listener:
        propose(np.zeros((8, 8, 3), np.uint8), "slic", {})  # so that the first zoom loads no code
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        config = uvicorn.Config(create_app(workspace), log_level="warning", ws="none")
        uvicorn.Server(config).run([listener])

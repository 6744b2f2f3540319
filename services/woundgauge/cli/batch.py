"""Runs a call over many photos. A refused one is reported, and the others go on."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PIL import Image
from rich.progress import Progress

from woundgauge.api.refusals import refusal_message
from woundgauge.cli.output import as_dict, console, echo_json, printable
from woundgauge.errors import InvalidInputError, WoundgaugeError
from woundgauge.limits import PHOTO_SUFFIXES, check_photo_bytes
from woundgauge.surfaces import SURFACES, WOUND

Result = TypeVar("Result")
_AT_ONCE = 2  # one photo decodes while another is in the networks
_OWN_OUTPUTS = (".overlay.jpg", *(f".{name}.png" for name in SURFACES))


def find_photos(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and the photos in folders and their subfolders."""
    photos = []
    for path in paths:
        files = sorted(
            file for file in path.rglob("*") if _is_visible_file(file.relative_to(path), file)
        )
        inside = [file for file in files if file.suffix.lower() in PHOTO_SUFFIXES]
        if skipped := len(files) - len(inside):
            console(stderr=True).print(
                f"{printable(path)}: skipped {skipped} without a photo's suffix"
            )
        photos += inside or [path]
    return list(dict.fromkeys(photos))


def read_photo(path: Path) -> bytes:
    if path.is_dir():
        raise InvalidInputError("FILE_ERROR", "The folder holds no photos.")
    check_photo_bytes(path.stat().st_size)
    return path.read_bytes()


def run_batch(
    photos: list[Path],
    work: Callable[[Path], Result],
    show: Callable[[Path, Result], None],
    as_json: bool,
) -> None:
    """Show each photo's result in order. Exits with 1 if any was refused."""
    errors, refused = console(stderr=True), False
    progress = Progress(
        console=errors,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=len(photos) < 2 or not errors.is_terminal,
    )
    with progress, ThreadPoolExecutor(_AT_ONCE) as pool:
        for path, future in progress.track(_ahead(pool, work, photos), len(photos)):
            try:
                result = future.result()
            except (WoundgaugeError, OSError) as error:
                if isinstance(error, OSError):
                    error = InvalidInputError("FILE_ERROR", str(error))
                refused = True
                errors.print(printable(f"{path}: {error.code} ({error.reason}): {error}"))
                if as_json:
                    echo_json({"photo": str(path), "refusal": as_dict(refusal_message(error))})
            else:
                show(path, result)
    if refused:
        sys.exit(1)


def _is_visible_file(relative: Path, file: Path) -> bool:
    hidden = any(part.startswith(".") for part in relative.parts)
    own = file.name.endswith(_OWN_OUTPUTS)
    return file.is_file() and not (hidden or own or _is_mask_of_a_sign(file))


def _is_mask_of_a_sign(file: Path) -> bool:
    """Signs have any name, so theirs is known as a grey PNG beside the same photo's wound mask."""
    stem = file.stem.rpartition(".")[0]
    if file.suffix != ".png" or not stem or not file.with_name(f"{stem}.{WOUND}.png").exists():
        return False
    with suppress(OSError), Image.open(file) as picture:
        return picture.mode in ("1", "L")
    return False


def _ahead(
    pool: ThreadPoolExecutor, work: Callable[[Path], Result], photos: list[Path]
) -> Iterator[tuple[Path, Future[Result]]]:
    """Only a few photos are in hand at a time, however many there are."""
    started: deque[tuple[Path, Future[Result]]] = deque()
    for path in photos:
        started.append((path, pool.submit(work, path)))
        if len(started) > 2 * _AT_ONCE:
            yield started.popleft()
    yield from started

"""Reads users' files, so that every fault names its file and its cause."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from woundgauge.errors import InvalidInputError

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """A mistyped key is refused, since ignoring it would change a result unseen."""

    model_config = ConfigDict(extra="forbid")


class FileError(InvalidInputError):
    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__("FILE_UNUSABLE", f"{path}: {cause}")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what a parser raises into a `FileError`."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise FileError(path, "the file is not UTF-8 text; save it as UTF-8") from error
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, e['loc']))}: {e['msg'].removeprefix('Value error, ')}".lstrip(": ")
            for e in error.errors()[:5]
        )
        raise FileError(path, "; ".join(faults)) from error
    except KeyError as error:
        raise FileError(path, f"{error} is missing") from error
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
    except (ValueError, TypeError, LookupError, AttributeError, SyntaxError) as error:
        raise FileError(path, str(error)) from error
    except (ArithmeticError, RecursionError) as error:
        raise FileError(path, f"a value is out of range ({error})") from error


def read_toml(path: Path, model: type[Model]) -> Model:
    with reading(path):
        return model.model_validate(tomllib.loads(path.read_text("utf-8-sig")))

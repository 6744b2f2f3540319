"""Turns pydantic's findings into refusals that name the field."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from woundgauge.errors import InvalidInputError


@contextmanager
def invalid_fields_refused(*prefix: str) -> Iterator[None]:
    """The refusal names the first bad field, and never quotes its value."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, (*prefix, *problem["loc"])))
        cause = problem["msg"].removeprefix("Value error, ")
        message = f"{field}: {cause}." if field else f"{cause}."
        raise InvalidInputError("FIELD_INVALID", message, field=field) from None

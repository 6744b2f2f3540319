"""Messages from and to plain dicts, in which an enum may go by its short name, such as "heel"."""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from woundgauge.errors import InvalidInputError

M = TypeVar("M", bound=Message)
Fault = tuple[str, str]  # a field, and what is wrong with it
_UNPARSABLE = (ParseError, TypeError, ValueError, OverflowError, AttributeError)
_FORMS = {
    FieldDescriptor.TYPE_BOOL: "true or false",
    FieldDescriptor.TYPE_BYTES: "base64 text",
    FieldDescriptor.TYPE_DOUBLE: "a number",
    FieldDescriptor.TYPE_INT32: "a whole number",
    FieldDescriptor.TYPE_MESSAGE: "a set of fields",
    FieldDescriptor.TYPE_STRING: "text",
}


def invalid_field(field: str, cause: str) -> InvalidInputError:
    return InvalidInputError("FIELD_INVALID", f"{field}: {cause}.", field=field)


def short_name(enum: EnumDescriptor, number: int) -> str:
    value = enum.values_by_number.get(number)
    return value.name.removeprefix(_prefix(enum)).lower() if value else "unrecognised"


def short_names(enum: EnumDescriptor) -> list[str]:
    return [short_name(enum, value.number) for value in enum.values if value.number]


def to_plain(message: Message, *left_out: str) -> dict[str, Any]:
    """The fields that are set."""

    def plain(field: FieldDescriptor, value: Any) -> Any:
        if field.message_type:
            return to_plain(value, *left_out)
        return short_name(field.enum_type, value) if field.enum_type else value

    return {
        field.name: [plain(field, item) for item in value]
        if field.is_repeated
        else plain(field, value)
        for field, value in message.ListFields()
        if field.name not in left_out
    }


def from_plain(kind: type[M], fields: Any) -> M:
    """Reads protobuf's JSON form. A refusal names the field, and quotes no value."""
    if not isinstance(fields, dict):
        raise InvalidInputError("FIELD_INVALID", "Expected a set of fields: a JSON object.")
    message = cast(Descriptor, kind.DESCRIPTOR)
    fields = _normalised(message, fields)
    try:
        return ParseDict(fields, kind())
    except _UNPARSABLE:
        name, cause = next(_faults(message, fields), ("request", "its fields conflict"))
        raise invalid_field(name, cause) from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json`, which would keep the last of two answers without a word."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise InvalidInputError("FIELD_INVALID", "A field is given twice.")
    return fields


def _prefix(enum: EnumDescriptor) -> str:
    return str(enum.values[0].name.removesuffix("UNSPECIFIED"))


def _normalised(message: Descriptor, fields: dict[str, Any], path: str = "") -> dict[str, Any]:
    """With the protos' own names for fields and enums. Refuses what protobuf would misread."""
    known = {name: field for field in message.fields for name in (field.name, field.json_name)}
    normal = {}
    for name, value in fields.items():
        if name not in known:
            raise invalid_field(path + ascii(name[:40])[1:-1], "there is no such field")
        field = known[name]
        if field.name in normal:
            raise invalid_field(path + field.name, "it is given twice")
        if field.is_repeated and isinstance(value, list):
            items = enumerate(value)
            normal[field.name] = [_value(field, v, f"{path}{field.name}.{n}") for n, v in items]
        elif field.is_repeated and value is not None and not _is_map(field):
            raise invalid_field(path + field.name, f"expected a list, each item {_form(field)}")
        else:
            normal[field.name] = _value(field, value, path + field.name)
    return normal


def _is_map(field: FieldDescriptor) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _value(field: FieldDescriptor, value: Any, path: str) -> Any:
    if (inner := field.message_type) and isinstance(value, dict):
        return value if _is_map(field) else _normalised(inner, value, f"{path}.")
    if field.enum_type and isinstance(value, str) and value.isascii():
        prefix = _prefix(field.enum_type)
        return prefix + value.strip().upper().replace(" ", "_").removeprefix(prefix)
    is_number = isinstance(value, int) and not isinstance(value, bool)
    misread_enum = field.enum_type and not (is_number or value is None)
    misread_bool = isinstance(value, bool) and field.type != field.TYPE_BOOL
    if misread_enum or misread_bool or (inner and value is not None):
        raise invalid_field(path, f"expected {_form(field)}")
    return value


def _faults(message: Descriptor, fields: dict[str, Any], path: str = "") -> Iterator[Fault]:
    """The innermost fields that do not parse come first."""
    for name, value in fields.items():
        try:
            ParseDict({name: value}, GetMessageClass(message)())
        except _UNPARSABLE:
            field = message.fields_by_name[name]
            inner = field.message_type
            items = enumerate(value) if isinstance(value, list) else [(None, value)]
            for place, item in items:
                if inner and isinstance(item, dict) and not _is_map(field):
                    within = name if place is None else f"{name}.{place}"
                    yield from _faults(inner, item, f"{path}{within}.")
            yield path + name, f"expected {'a list, each item ' * field.is_repeated}{_form(field)}"


def _form(field: FieldDescriptor) -> str:
    if enum := field.enum_type:
        return "one of " + ", ".join(short_names(enum))
    return _FORMS.get(field.type, "another kind of value")

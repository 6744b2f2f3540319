"""Messages from and to plain dicts, in which an enum may go by its short name, such as "heel"."""

from collections.abc import Iterator
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from woundgauge.errors import InvalidInputError

M = TypeVar("M", bound=Message)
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
    fields = _with_full_names(kind.DESCRIPTOR, fields)
    try:
        return ParseDict(fields, kind())
    except _UNPARSABLE:
        name, cause = next(_faults(kind.DESCRIPTOR, fields), ("request", "its fields conflict"))
        raise invalid_field(name, cause) from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json`, which would keep the last of two answers without a word."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise InvalidInputError("FIELD_INVALID", "A field is given twice.")
    return fields


def _prefix(enum: EnumDescriptor) -> str:
    return str(enum.values[0].name.removesuffix("UNSPECIFIED"))


def _field(message: Descriptor, name: str) -> FieldDescriptor | None:
    found = message.fields_by_name.get(name) or message.fields_by_camelcase_name.get(name)
    return found  # type: ignore[no-any-return]


def _with_full_names(message: Descriptor, fields: dict[str, Any]) -> dict[str, Any]:
    def full(field: FieldDescriptor | None, value: Any) -> Any:
        if field and field.is_repeated and isinstance(value, list):
            return [item if isinstance(item, list) else full(field, item) for item in value]
        if field and field.message_type and isinstance(value, dict):
            is_map = field.message_type.GetOptions().map_entry
            return value if is_map else _with_full_names(field.message_type, value)
        if field and field.enum_type and isinstance(value, str):
            prefix = _prefix(field.enum_type)
            return prefix + value.strip().upper().replace(" ", "_").removeprefix(prefix)
        # Protobuf would read true as the number 1, or as an enum's first value.
        if field and isinstance(value, bool) and field.type != field.TYPE_BOOL:
            return [[]]
        return value

    return {name: full(_field(message, name), value) for name, value in fields.items()}


def _faults(
    message: Descriptor, fields: dict[str, Any], path: str = ""
) -> Iterator[tuple[str, str]]:
    for name, value in fields.items():
        field = _field(message, name)
        if field is None:
            yield path + ascii(name[:40])[1:-1], "there is no such field"
            continue
        try:
            ParseDict({name: value}, GetMessageClass(message)())
        except _UNPARSABLE:
            listed = field.is_repeated and isinstance(value, list)
            for place, item in enumerate(value if listed else [value]):
                if field.message_type and isinstance(item, dict) and listed == field.is_repeated:
                    yield from _faults(
                        field.message_type, item, f"{path}{name}.{f'{place}.' * listed}"
                    )
            yield path + name, f"expected {'a list, each item ' * field.is_repeated}{_form(field)}"


def _form(field: FieldDescriptor) -> str:
    if enum := field.enum_type:
        return "one of " + ", ".join(short_name(enum, value.number) for value in enum.values[1:])
    return _FORMS.get(field.type, "another kind of value")

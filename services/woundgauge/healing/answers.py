"""Yes, no or unknown, so that a missing answer is never taken as "no"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    value: bool | None
    missing: tuple[str, ...] = ()  # where the value is None: the fields that would settle it

    @classmethod
    def to(cls, field: str, value: bool | None) -> "Answer":
        return cls(value, (field,) if value is None else ())

    def __invert__(self) -> "Answer":
        return self if self.value is None else Answer(not self.value)

    def __or__(self, other: "Answer") -> "Answer":
        if self.value or other.value:
            return Answer(True)
        missing = self.missing + other.missing
        return Answer(None if missing else False, missing)

    def __and__(self, other: "Answer") -> "Answer":
        return ~(~self | ~other)

"""When a visit took place."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

_EARLIEST_YEAR = 1990
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Moment:
    """A date alone or a time. Each keeps the caller's own day, which UTC could shift."""

    instant: datetime
    has_time: bool

    @classmethod
    def parse(cls, text: str) -> "Moment":
        try:
            moment = cls(datetime.combine(date.fromisoformat(text), time(tzinfo=UTC)), False)
        except ValueError:
            try:
                moment = cls(datetime.fromisoformat(text), True)
            except ValueError:
                raise ValueError("write a date as YYYY-MM-DD, or an ISO 8601 time") from None
        if moment.instant.tzinfo is None:
            raise ValueError("a time needs its offset from UTC, such as +01:00 or Z")
        # A mistyped year would make an old visit the latest, on which the advice rests.
        if moment.instant.year < _EARLIEST_YEAR or moment.instant > datetime.now(UTC) + _DAY:
            raise ValueError(f"it lies in the future or before {_EARLIEST_YEAR}")
        return moment

    def __str__(self) -> str:
        return (self.instant if self.has_time else self.instant.date()).isoformat()

    def days_since(self, other: "Moment") -> float:
        return (self.instant - other.instant) / _DAY

    def date_after(self, days: float) -> str:
        return (self.instant + days * _DAY).date().isoformat()

    def clashes_with(self, other: "Moment") -> bool:
        """True if neither can be said to come first."""
        if self.has_time and other.has_time:
            return self.instant == other.instant
        first, second = sorted((self, other), key=lambda moment: moment.instant)
        return first.instant.date() >= second.instant.date()

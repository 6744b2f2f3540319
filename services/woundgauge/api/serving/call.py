"""One call's course, and its audit record."""

import time
import traceback
import uuid
from asyncio import CancelledError
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from woundgauge.arrays import Floats, Pixels
from woundgauge.errors import DeadlineError, WoundgaugeError
from woundgauge.inference.backend import DEADLINE, Backend


class AbandonedError(DeadlineError):
    def __init__(self) -> None:
        super().__init__("ABANDONED", "The caller has stopped waiting.")


@dataclass
class Call:
    transport: str
    method: str
    peer: str
    deadline: float  # by `time.monotonic`
    caller: str | None = None
    request_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    photo_digests: list[str] = field(default_factory=list)
    received_bytes: int = 0
    held_bytes: int = 0  # those that count against the budget
    abandoned: bool = False
    code: str = "OK"
    reason: str = ""
    fault: str | None = None
    stages: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    _lap_start: float = field(default_factory=time.monotonic)

    def lap(self, stage: str) -> None:
        """The time since the last lap was spent in `stage`."""
        started, self._lap_start = self._lap_start, time.monotonic()
        self.stages[stage] += self._lap_start - started

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """A failure is noted, and leaves as a `WoundgaugeError` that the caller may see."""
        try:
            yield
        except WoundgaugeError as error:
            self.code, self.reason = error.code, error.reason
            raise
        except CancelledError:
            self.code, self.reason = AbandonedError.code, AbandonedError().reason
            raise
        except Exception as error:
            # The type and the place only: its text may quote the request.
            place = traceback.extract_tb(error.__traceback__)[-1]
            self.fault = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
            self.code = self.reason = "INTERNAL"
            raise WoundgaugeError("INTERNAL", "The device failed on this request.") from None

    def audit_record(self) -> dict[str, Any]:
        return {
            "transport": self.transport,
            "method": self.method,
            "caller": self.caller,
            "peer": self.peer,
            "request_id": self.request_id,
            "photo_digests": self.photo_digests,
            "outcome": self.code,
            "reason": self.reason,
            "milliseconds": round(1000 * sum(self.stages.values())),
            **({"fault": self.fault} if self.fault else {}),
        }


class CallBackend:
    """A backend as one call sees it: timed, and closed once nobody waits for the answer."""

    def __init__(self, backend: Backend, call: Call) -> None:
        self.name, self._backend, self._call = backend.name, backend, call
        self.stage = "prepare"  # the device's own work, before the first model and after it

    def run(self, model: str, pixels: Pixels) -> Floats:
        self._call.lap(self.stage)
        self.stage = "measure"
        if self._call.abandoned:
            raise AbandonedError
        token = DEADLINE.set(self._call.deadline)
        try:
            return self._backend.run(model, pixels)
        finally:
            DEADLINE.reset(token)
            self._call.lap(model)

"""Every refusal that a caller can meet, raised alike in process and through gRPC."""

from typing import ClassVar


class WoundgaugeError(Exception):
    """A failure with a stable machine-readable `reason` and a message for a person."""

    code: ClassVar[str] = "INTERNAL"  # the canonical gRPC status

    def __init__(self, reason: str, message: str, **metadata: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.metadata = metadata


class InvalidInputError(WoundgaugeError):
    """The request cannot succeed as it is."""

    code = "INVALID_ARGUMENT"


class LimitError(WoundgaugeError):
    """The input is too large, or the server is full."""

    code = "RESOURCE_EXHAUSTED"


class BundleError(WoundgaugeError):
    """The model bundle is missing, damaged or lacks what was asked for."""

    code = "FAILED_PRECONDITION"


class UnavailableError(WoundgaugeError):
    """The server or its backend cannot be reached. Safe to retry."""

    code = "UNAVAILABLE"


class DeadlineError(WoundgaugeError):
    """The answer did not come in time."""

    code = "DEADLINE_EXCEEDED"


class UnauthenticatedError(WoundgaugeError):
    """The caller's credentials are missing or wrong."""

    code = "UNAUTHENTICATED"

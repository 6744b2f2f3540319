"""The API as HTTP and JSON, and the bedside page."""

from woundgauge.api.web.app import create_app
from woundgauge.api.web.wire import error_response

__all__ = ["create_app", "error_response"]

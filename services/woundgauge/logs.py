"""Structured logs, on standard error."""

import sys

import structlog


def configure_logs(log_format: str) -> None:
    as_text = structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty())
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.JSONRenderer() if log_format == "json" else as_text,
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )

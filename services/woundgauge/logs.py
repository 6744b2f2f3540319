"""Structured logs, on standard error."""

import logging
import sys

import structlog


class _SourceOnly(logging.Handler):
    """A library's own words may quote a file's metadata, so only their source is logged."""

    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().log(
            record.levelno, "library", source=f"{record.name}:{record.module}:{record.lineno}"
        )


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
    logging.basicConfig(handlers=[_SourceOnly()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)

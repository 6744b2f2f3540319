"""`woundgauge verify`, `woundgauge dataset` and `woundgauge report`."""

from woundgauge_verification.commands.dataset import dataset
from woundgauge_verification.commands.report import report
from woundgauge_verification.commands.verify import verify

__all__ = ["dataset", "report", "verify"]

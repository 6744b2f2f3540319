"""Scores that the API cannot give, recorded by verification/benchmarks/dfu_members.py."""

from pathlib import Path
from typing import Literal

from woundgauge_verification.files import Strict, reading

RECORD = Path(__file__).with_suffix(".json")
FIRST, SECOND, STACK = "first CNN alone", "second CNN alone", "stack"
WITHOUT_CLINIC = "stack trained without the clinic"


class Members(Strict):
    """Each model saw the whole crop once, and no close-up: no outline network had a part."""

    format_version: Literal[1] = 1
    classifier_digest: str
    left_out: list[str]
    models: list[str]
    logits: dict[str, list[float]]  # by "dataset/case", one for each model

    @classmethod
    def read(cls) -> "Members":
        with reading(RECORD):
            return cls.model_validate_json(RECORD.read_bytes())

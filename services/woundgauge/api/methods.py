"""The API's methods. The server, the HTTP side and the in-process client all use this table."""

from collections.abc import Callable
from typing import Any

from google.protobuf.message import Message

from woundgauge.api import dfu, healing
from woundgauge.api.device import Device, describe
from woundgauge.api.quantification import quantify

# By the method's name in the protos, which `woundgauge.api.contract` lists.
HANDLERS: dict[str, Callable[[Device, Any], Message]] = {
    "DescribeDevice": describe,
    "Quantify": quantify,
    **healing.HANDLERS,
    **dfu.HANDLERS,
}

from types import SimpleNamespace

import numpy as np

from woundgauge.v1.quantification_pb2 import QuantifyResponse, Surface
from woundgauge_lab.workbench.browser import prediction
from woundgauge_lab.workbench.classes import DEFAULT_CLASSES, LabelClass
from woundgauge_lab.workbench.crops import encode


def surface(name, row):
    return Surface(name=name, mask_png=encode(np.array([row], np.uint8) * 255, "PNG"))


def test_a_sign_across_the_edge_neither_cuts_nor_extends_the_predicted_bed(monkeypatch):
    reply = QuantifyResponse(
        wound=surface("wound", [1, 1, 1, 0, 0, 0]),
        surfaces=[
            surface("granulation", [0, 1, 0, 0, 0, 0]),
            surface("erythema", [1, 1, 0, 1, 0, 0]),
            surface("tendon", [0, 0, 1, 0, 1, 0]),
        ],
    )
    device = SimpleNamespace(quantify=lambda *_, **__: reply)
    monkeypatch.setattr(prediction, "_device", lambda: device)
    signs = [
        LabelClass(name="erythema", value=9, colour="#00ffcc"),
        LabelClass(name="tendon", value=10, colour="#ccff00", place="bed"),
    ]
    mask, _ = prediction.predict(b"", [*DEFAULT_CLASSES, *signs])
    assert mask.tolist() == [[1, 2, 10, 9, 0, 0]]

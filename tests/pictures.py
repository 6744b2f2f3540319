"""Makes and reads the picture files of tests."""

import io

import numpy as np
from PIL import Image


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    picture.save(file, kind, **options)
    return file.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


def iou(first, second):
    return (first & second).sum() / (first | second).sum()

"""Proposes regions of similar colour, by four methods."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from skimage import measure, segmentation

from woundgauge.arrays import Pixels
from woundgauge.errors import InvalidInputError
from woundgauge_lab.workbench.crops import fit


@dataclass(frozen=True)
class Parameter:
    name: str
    title: str
    least: int
    most: int
    default: int


@dataclass(frozen=True)
class Method:
    title: str
    segment: Callable[..., Any]
    side: int  # a larger view is reduced to this, which bounds the time
    parameters: tuple[Parameter, ...]


def _slic(pixels: Pixels, regions: int, compactness: int) -> Any:
    scaled = pixels.astype(np.float32) / 255
    # A small minimum size keeps a speck of slough from being merged into its neighbour.
    return segmentation.slic(scaled, regions, compactness, sigma=1, min_size_factor=0.2)


def _felzenszwalb(pixels: Pixels, scale: int, smallest: int) -> Any:
    return segmentation.felzenszwalb(pixels, scale, sigma=0.8, min_size=smallest) + 1


def _quickshift(pixels: Pixels, kernel: int, reach: int) -> Any:
    return segmentation.quickshift(pixels, kernel_size=kernel, max_dist=reach, sigma=1) + 1


def _k_means(pixels: Pixels, colours: int, smoothing: int) -> Any:
    """Each connected patch of one colour cluster is a region."""
    lab = cv2.cvtColor(cv2.GaussianBlur(pixels, (0, 0), smoothing), cv2.COLOR_RGB2Lab)
    samples = lab.reshape(-1, 3).astype(np.float32)
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0)
    clusters = np.zeros((len(samples), 1), np.int32)
    cv2.kmeans(samples, min(colours, len(samples)), clusters, stop, 1, cv2.KMEANS_PP_CENTERS)
    return measure.label(cv2.medianBlur(clusters.reshape(lab.shape[:2]).astype(np.uint8), 3) + 1)


METHODS = {
    "slic": Method(
        "SLIC",
        _slic,
        512,
        (
            Parameter("regions", "Regions", 4, 2000, 900),
            Parameter("compactness", "Compactness", 1, 40, 10),
        ),
    ),
    "felzenszwalb": Method(
        "Felzenszwalb",
        _felzenszwalb,
        512,
        (Parameter("scale", "Scale", 5, 500, 60), Parameter("smallest", "Smallest", 5, 500, 40)),
    ),
    "quickshift": Method(
        "Quickshift",
        _quickshift,
        256,
        (Parameter("kernel", "Kernel", 1, 8, 3), Parameter("reach", "Reach", 2, 30, 8)),
    ),
    "k-means": Method(
        "k-means",
        _k_means,
        512,
        (Parameter("colours", "Colours", 2, 24, 8), Parameter("smoothing", "Smoothing", 1, 10, 2)),
    ),
}


def propose(view: Pixels, name: str, settings: Mapping[str, int], gamma: float = 1) -> Pixels:
    """Region numbers from 1, on a grid that spans `view` and may be coarser."""
    if name not in METHODS:
        raise InvalidInputError("BAD_METHOD", f"The methods are {', '.join(METHODS)}")
    method = METHODS[name]
    values = {each.name: settings.get(each.name, each.default) for each in method.parameters}
    for each in method.parameters:
        if not each.least <= values[each.name] <= each.most:
            message = f"{each.name} must be from {each.least} to {each.most}"
            raise InvalidInputError("BAD_PARAMETER", message)
    if max(view.shape[:2]) > method.side:
        view = fit(view, method.side)
    curve = np.round(255 * np.linspace(0, 1, 256) ** (1 / gamma)).astype(np.uint8)
    return np.asarray(method.segment(curve[view], **values), np.uint16)

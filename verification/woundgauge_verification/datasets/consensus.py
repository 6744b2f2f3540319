"""One ground truth from several annotators."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from woundgauge.arrays import Floats, Mask
from woundgauge_verification.datasets.label import Label

Rule = Literal["median", "mean", "staple"]
RULES: tuple[Rule, ...] = get_args(Rule)
_STAPLE_ITERATIONS = 100


def consensus(labels: Sequence[Label], rule: Rule = "median") -> Label:
    """Present where the rule's belief is over one half, so a tie is absent.

    A pixel is known where more than half of the annotators were sure of it.
    """
    if len(labels) == 1:
        return labels[0]
    sure = np.sum([label.known for label in labels], axis=0, dtype=np.uint16)
    known = np.asarray(2 * sure > len(labels))
    return Label(known & (belief(labels, rule) > 0.5), known)


def belief(labels: Sequence[Label], rule: Rule) -> Floats:
    """From 0 to 1 for each pixel.

    "mean" counts an unsure vote as one half, and "median" leaves it out. STAPLE has no such
    vote, so there the unsure follow the median.
    """
    votes = [label.present & label.known for label in labels]
    yes = np.sum(votes, axis=0, dtype=np.int16)
    sure = np.sum([label.known for label in labels], axis=0, dtype=np.int16)
    if rule == "mean":
        return np.asarray((2 * yes + len(labels) - sure) / np.float32(2 * len(labels)))
    median = (np.sign(2 * yes - sure) + 1) / np.float32(2)
    if rule == "median":
        return np.asarray(median)
    return _staple([np.where(label.known, label.present, median > 0.5) for label in labels])


def _staple(votes: Sequence[Mask]) -> Floats:
    # With no disagreement there is nothing to estimate, and STAPLE would divide by zero.
    if all(np.array_equal(vote, votes[0]) for vote in votes[1:]):
        return votes[0].astype(np.float32)
    import SimpleITK

    images = [SimpleITK.GetImageFromArray(vote.astype(np.uint8)) for vote in votes]
    staple = SimpleITK.STAPLEImageFilter()
    staple.SetMaximumIterations(_STAPLE_ITERATIONS)
    return np.asarray(np.nan_to_num(SimpleITK.GetArrayFromImage(staple.Execute(images))))

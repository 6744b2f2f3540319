"""The synthetic series' own truth."""

import numpy as np
import pytest

from woundgauge_verification.protocols import series
from woundgauge_verification.protocols.scenes import scene, scene_pixels


@pytest.mark.parametrize("factor", [0.5, 1, 2])
def test_a_wound_is_resized_by_the_stated_amount_less_the_tilt(factor):
    wound = series.RealWound(None, scene_pixels(), scene().mask)
    _, mask, zoom = series.photographed(wound, factor, np.random.default_rng(0))
    ratio = mask.sum() / zoom**2 / wound.mask.sum() / factor
    assert np.cos(np.radians(series.MOST_TILT_DEGREES)) - 0.02 < ratio < 1.02

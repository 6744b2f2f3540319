import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pictures import encoded
from woundgauge.geometry.raster import Raster, View
from woundgauge.geometry.shapes import paint, trace
from woundgauge.quantification import supplied


@settings(deadline=None, max_examples=60)
@given(arrays(bool, st.tuples(st.integers(1, 12), st.integers(1, 12))))
def test_a_traced_mask_paints_back_the_same(mask):
    view = View.whole(mask.shape[::-1])
    shape = trace(Raster(view, mask.astype(np.uint8)), 0.5)
    assert shape.is_valid
    assert ((paint(shape, view) == 255) == mask).all()


@pytest.mark.parametrize("rows_at_once", [1, 3, 4, 19, 20])
def test_a_callers_mask_is_traced_in_strips_as_it_is_whole(monkeypatch, rows_at_once):
    monkeypatch.setattr(supplied, "_STRIP_PIXELS", 15 * rows_at_once)
    mask = (np.random.default_rng(rows_at_once).random((20, 15)) < 0.6).astype(np.uint8)
    whole = trace(Raster(View.whole((15, 20)), mask), 0.5, tolerance=0)
    assert supplied.outline_from_mask(encoded(255 * mask), (15, 20)).equals(whole)


@pytest.mark.parametrize("seed", range(10))
def test_painting_agrees_with_shapely_on_each_centre(seed):
    corners = np.random.default_rng(seed).uniform(-10, 50, (12, 2))
    shape = shapely.make_valid(shapely.Polygon(corners), method="structure")
    rows, columns = np.mgrid[:30, :40] + 0.5
    assert (
        (paint(shape, View.whole((40, 30))) > 0) == shapely.contains_xy(shape, columns, rows)
    ).all()


def test_an_edge_is_found_between_coarse_cells():
    view = View(100, 200, 400, 400, 40, 40)
    y, x = np.mgrid[:40, :40] * 10 + 5
    disc = trace(Raster(view, 123 - np.hypot(x - 200, y - 180)), 0, tolerance=0)
    assert disc.area == pytest.approx(np.pi * 123**2, rel=0.005)
    assert disc.centroid.coords[0] == pytest.approx((300, 380), abs=0.1)


@pytest.mark.parametrize("cells", [7, 50, 400])
def test_resampling_keeps_values_in_their_place(cells):
    x = np.tile(np.arange(301, dtype=np.float32) + 0.5, (203, 1))
    view = View(60, 40, 150, 100, cells, cells)
    values = Raster(View.whole((301, 203)), x).resampled(view).values
    centres = 60 + (np.arange(cells) + 0.5) * 150 / cells
    assert values[3] == pytest.approx(centres, abs=0.2)

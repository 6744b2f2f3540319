"""What the classifier is shown: the whole photo, and close-ups of what may be a wound."""

import numpy as np

from woundgauge.geometry.raster import Raster, View
from woundgauge.photo import Photo
from woundgauge.quantification.scores import Networks, candidates
from woundgauge.quantification.views import Bounds, crop_views, frame_view

_CANDIDATE = 0.1  # the outline network's score; low, since the classifier has the last word
_MOST_CLOSE_UPS = 3


def choose_views(networks: Networks, photo: Photo, side: int) -> list[View]:
    """The whole photo comes first. A patch has so few pixels that this view shows them well."""
    whole = frame_view(photo.size, side)
    if max(photo.size) <= 2 * side:
        return [whole]
    outline = networks.outline(photo)
    places = sorted(candidates(outline, _CANDIDATE), key=lambda place: -_peak(outline, place))
    close_ups = crop_views(places[:_MOST_CLOSE_UPS], photo.size, side)
    return [whole, *(view for view in close_ups if view != whole)]


def _peak(outline: Raster, place: Bounds) -> float:
    corners = outline.view.from_photo(np.reshape(place, (2, 2))).round().astype(int)
    (left, top), (right, bottom) = corners
    return float(outline.values[top:bottom, left:right].max())

"""Names for the array types that cross module boundaries."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's annotations lose the element type, so these name the convention without enforcing it.
Pixels = NDArray[Any]  # uint8, rows x columns (x RGB)
Mask = NDArray[Any]  # bool, rows x columns
Floats = NDArray[Any]
Points = NDArray[Any]  # float, n x (x, y); a pixel's top left corner is a whole number

"""Names for the array types that this package passes around."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's annotations do not preserve element types, so these two document more than they check.
Image = NDArray[Any]
Series = NDArray[Any]

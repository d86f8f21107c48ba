"""Rules, strategies and deal numbers in, integer sums out. docs/architecture.md is the guide."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

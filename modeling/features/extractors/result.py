"""What every extractor returns, or raises."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotation.errors import Refusal

Floats = NDArray[np.float32]


class NothingFound(Refusal):
    """The file holds no face, person or speech."""


@dataclass(frozen=True)
class Description:
    """`method` says how the parts of an outfit were placed."""

    families: Mapping[str, ArrayLike]
    method: str = ""

    @property
    def vector(self) -> Floats:
        return np.concatenate([np.ravel(values) for values in self.families.values()], dtype=np.float32)

    @property
    def widths(self) -> dict[str, int]:
        return {name: int(np.size(values)) for name, values in self.families.items()}

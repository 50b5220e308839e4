"""A fitted network: nothing but arrays, which is also how it is stored."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotation.tasks import MODALITIES, TASKS
from modeling.arrays import Array

Features = Mapping[str, NDArray[np.floating]]


@dataclass(frozen=True)
class Layer:
    """One modality's way from features through attributes, labelled and then latent, to the tasks."""

    mean: NDArray[np.floating]
    to_attributes: NDArray[np.floating]
    label_intercepts: Array
    to_tasks: Array

    def hidden(self, features: NDArray[np.floating]) -> Array:
        return np.asarray((features - self.mean) @ self.to_attributes, float)


@dataclass(frozen=True)
class Network:
    layers: dict[str, Layer]
    # By task, in the order of the columns of `to_tasks`.
    intercepts: dict[str, float]

    def scores(self, features: Features) -> dict[str, Array]:
        """For each task whose modalities are all given; NaN for an instance that lacks one."""
        parts = {
            name: layer.hidden(features[name]) @ layer.to_tasks
            for name, layer in self.layers.items()
            if name in features
        }
        return {
            task: intercept + np.sum([parts[name][:, column] for name in TASKS[task]], axis=0)
            for column, (task, intercept) in enumerate(self.intercepts.items())
            if parts.keys() >= set(TASKS[task])
        }

    def attributes(self, features: Features) -> dict[str, Array]:
        """The labelled attributes, in the columns in which they were given."""
        return {
            name: layer.hidden(features[name])[:, : len(layer.label_intercepts)] + layer.label_intercepts
            for name, layer in self.layers.items()
            if name in features
        }

    def before_scaling(self, units: Mapping[str, float]) -> Self:
        """The same network for features that have not been divided by their modality's unit."""
        layers = {
            name: replace(
                layer, mean=layer.mean * units[name], to_attributes=layer.to_attributes / units[name]
            )
            for name, layer in self.layers.items()
        }
        return replace(self, layers=layers)

    def to_bytes(self) -> bytes:
        """An .npz file."""
        arrays = {
            f"{name}.{part}": values
            for name, layer in self.layers.items()
            for part, values in vars(layer).items()
        }
        arrays |= {"tasks": list(self.intercepts), "intercepts": list(self.intercepts.values())}
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            layers = {
                name: Layer(*(arrays[f"{name}.{part.name}"] for part in fields(Layer)))
                for name in MODALITIES
                if f"{name}.mean" in arrays
            }
            return cls(
                layers, dict(zip(arrays["tasks"].tolist(), arrays["intercepts"].tolist(), strict=True))
            )

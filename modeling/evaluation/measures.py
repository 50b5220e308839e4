"""Errors and accuracies of single folds, and their means. Light enough for pages to import."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, pstdev
from typing import Any, NamedTuple, Self

METHOD_NAMES = {
    "mean": "The mean",
    "1nn": "1-NN",
    "ridge": "Ridge regression",
    "mlp": "Neural network",
    "fat": "F-A-T",
    "dfat": "DFAT",
    "dfat-paper": "DFAT, the paper's settings",
}
# These learn only through labelled attributes. Without any, they predict the mean.
NEED_LABELS = ("fat", "dfat-paper")


class ScoreError(NamedTuple):
    trained_on: str
    tested_on: str
    task: str
    method: str
    mae: float
    # Zero where the predictions do not vary.
    r: float
    # Whether any modality of the task had labelled attributes.
    labelled: bool
    # The standard deviation of the MAE between folds.
    mae_sd: float = 0.0

    @property
    def note(self) -> str:
        return (
            "no labels, so it predicts the mean" if self.method in NEED_LABELS and not self.labelled else ""
        )


class Accuracy(NamedTuple):
    group: str
    attribute: str
    accuracy: float
    # Of always answering the value that was most common in training.
    baseline: float


@dataclass
class Measures:
    errors: list[ScoreError] = field(default_factory=list)
    accuracies: list[Accuracy] = field(default_factory=list)
    # Once averaged: how many splits into halves the means are over.
    repeats: int = 1

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            [ScoreError(*row) for row in stored.get("errors", [])],
            [Accuracy(*row) for row in stored.get("accuracies", [])],
            stored.get("repeats", 1),
        )

    def extend(self, other: "Measures") -> None:
        self.errors += other.errors
        self.accuracies += other.accuracies

    def averaged(self, repeats: int = 1) -> "Measures":
        """One row for each thing measured. Pooling the folds instead would bias r below zero."""
        errors = [
            folds[0]._replace(
                mae=fmean(fold.mae for fold in folds),
                r=fmean(fold.r for fold in folds),
                mae_sd=pstdev(fold.mae for fold in folds),
            )
            for folds in _alike(self.errors, 4)
        ]
        accuracies = [
            folds[0]._replace(
                accuracy=fmean(fold.accuracy for fold in folds),
                baseline=fmean(fold.baseline for fold in folds),
            )
            for folds in _alike(self.accuracies, 2)
        ]
        return Measures(errors, accuracies, repeats)


def _alike(rows: Iterable[Any], width: int) -> list[list[Any]]:
    """The rows that agree in their first fields."""
    groups: dict[tuple[str, ...], list[Any]] = {}
    for row in rows:
        groups.setdefault(row[:width], []).append(row)
    return list(groups.values())

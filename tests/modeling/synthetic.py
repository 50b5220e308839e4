"""Simulated studies for the models: hidden traits show in the features, and some of them are labelled."""

from dataclasses import dataclass

import numpy as np

from annotation.tasks import TASKS
from modeling.dataset import UNKNOWN, Attribute, Dataset

PAPER_WIDTHS = {"face": 250, "dressing": 300, "voice": 50}
TRAITS = 6


@dataclass
class Simulated:
    features: dict
    scores: dict
    attributes: dict


def simulate(n, seed=0, widths=PAPER_WIDTHS, carried=1.0, signal=None, noise=0.6):
    """`carried` is the share of appeal that the labelled traits explain; other visible ones do the rest.

    `signal` is, by modality, the share of appeal that shows in the features at all.
    """
    rng = np.random.default_rng(seed)
    features, attributes, appeal = {}, {}, {}
    for name, width in widths.items():
        spectrum = 1 / np.arange(3, width + 3)
        features[name] = rng.normal(size=(n, width)) * np.sqrt(spectrum / spectrum.sum())
        traits = _standard(features[name] @ rng.normal(size=(width, TRAITS + 1)))
        seen = traits[:, :TRAITS] + 0.4 * rng.normal(size=(n, TRAITS))
        attributes[name] = np.stack([seen > 0, seen <= 0], axis=2).reshape(n, -1).astype(float)
        labelled = _standard((seen > 0) @ rng.normal(size=TRAITS))
        visible = np.sqrt(carried) * labelled + np.sqrt(1 - carried) * traits[:, TRAITS]
        share = (signal or {}).get(name, 0.8)
        appeal[name] = np.sqrt(share) * visible + np.sqrt(1 - share) * rng.normal(size=n)
    scores = {
        task: 5.5
        + 1.5 * _standard(_standard(sum(appeal[name] for name in shown)) + noise * rng.normal(size=n))
        for task, shown in TASKS.items()
        if widths.keys() >= set(shown)
    }
    return Simulated(features, scores, attributes)


def with_gaps(study, share, seed=0):
    """Loses that share of the labels and scores, and half as many modalities."""
    rng = np.random.default_rng(seed)
    for values in study.features.values():
        values[rng.random(len(values)) < share / 2] = np.nan
    for values in study.scores.values():
        values[rng.random(len(values)) < share] = np.nan
    for values in study.attributes.values():
        values[np.repeat(rng.random((len(values), TRAITS)) < share, 2, axis=1)] = np.nan
    return study


def _standard(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def as_dataset(study, people=None, scored=None):
    """The study as the evaluation takes it. Only the first `scored` instances keep their scores."""
    n = len(study.scores["F"])
    attributes = [
        Attribute(f"{name}-{trait}", name, ("yes", "no"))
        for name in study.attributes
        for trait in range(TRAITS)
    ]
    codes = [
        np.nan_to_num(column, nan=UNKNOWN).astype(int)
        for both in study.attributes.values()
        for column in both.T[1::2]
    ]
    return Dataset(
        instance_ids=np.arange(n),
        people=np.arange(n) if people is None else people,
        features={name: _raw(values) for name, values in study.features.items()},
        components=PAPER_WIDTHS,
        scores={
            task: np.where(np.arange(n) < (scored or n), values, np.nan)
            for task, values in study.scores.items()
        },
        attributes=attributes,
        labels={attribute.name: own for attribute, own in zip(attributes, codes, strict=True)},
    )


def _raw(features):
    """Mixed into twice as many columns, as real features are, so that standardising keeps their spectrum."""
    width = features.shape[1]
    return (features @ np.random.default_rng(width).normal(size=(width, 2 * width))).astype(np.float32)

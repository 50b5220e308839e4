"""DFAT against its baselines, on simulated studies and on the London faces: MAE / r on people held out."""

import argparse
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.feature_accuracy import PICTURE_ENCODERS, heading
from modeling.dataset import UNKNOWN, Attribute, Dataset
from modeling.evaluation.crossvalidation import evaluate, hold_out
from modeling.evaluation.measures import METHOD_NAMES
from modeling.evaluation.methods import METHODS
from modeling.features.extractors.files import load_extractor
from modeling.threads import one_blas_thread
from modeling.training_set import TrainingSet
from tests import feature_accuracy as real
from tests.harness.london import shared_data_folder
from tests.modeling.synthetic import as_dataset, simulate

TRAINED, TESTED, SEEDS = 310, 1000, 10


def report(name, errors):
    """Means over the tasks, and how DFAT stands to ridge in its worst one."""

    def mean(field, method, tasks=None):
        return np.mean(
            [getattr(e, field) for e in errors if e.method == method and e.task in (tasks or [e.task])]
        )

    cells = [f"{mean('mae', method):.3f} / {mean('r', method):.2f}" for method in METHOD_NAMES]
    worst = max(
        mean("mae", "dfat", [task]) - mean("mae", "ridge", [task]) for task in {e.task for e in errors}
    )
    print(f"| {name} | {' | '.join(cells)} | {worst:+.3f} |", flush=True)


@one_blas_thread()
def simulated(seed, scored, *, apart=False, carried=1.0, labelled=True):
    """Train on 310 instances, the half of a group in the paper, and test on 1,000 more.

    `scored` of the 310 have scores: the same ones in all tasks, or, if `apart`, other ones in each.
    """
    dataset, rng = as_dataset(simulate(TRAINED + TESTED, seed, carried=carried)), np.random.default_rng(seed)
    for scores in dataset.scores.values():
        scores[(rng.permutation(TRAINED) if apart else np.arange(TRAINED))[scored:]] = np.nan
    dataset = dataset if labelled else replace(dataset, attributes=[])
    training = np.arange(TRAINED + TESTED) < TRAINED
    return hold_out("", dataset, TrainingSet(dataset, training), ~training, METHODS)[0].errors


STUDIES = {
    "40, others in each task; labels carry all": partial(simulated, scored=40, apart=True),
    "40, others in each task; labels carry half": partial(simulated, scored=40, apart=True, carried=0.5),
    "40, the same in each task; labels carry all": partial(simulated, scored=40),
    "310; labels carry all": partial(simulated, scored=310),
    "100; labels carry nothing": partial(simulated, scored=100, carried=0),
    "100; no labels": partial(simulated, scored=100, labelled=False),
}


def london(data, features):
    """The labels are the set's own record of sex, and of age in three bands."""
    rows = real.read_rows(data / "london" / "faces.csv")
    ages = [
        np.searchsorted([25, 30], int(row["age"]), "right") if row["age"].isdigit() else UNKNOWN
        for row in rows
    ]
    labels = {"sex": np.array([row["sex"] == "male" for row in rows], int), "age": np.array(ages)}
    attributes = [
        Attribute("sex", "face", ("female", "male")),
        Attribute("age", "face", ("to 24", "to 29", "older")),
    ]
    ids = np.arange(len(rows))
    return Dataset(
        ids, ids, {"face": features}, {"face": 250}, {"F": real.london_scores(data)}, attributes, labels
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="SigLIP too; needs likewise[encoders]")
    full, data = parser.parse_args().full, shared_data_folder()
    heading("Simulated scores in each task", *METHOD_NAMES.values(), "DFAT − ridge, worst task")
    for name, errors_of in STUDIES.items():
        report(name, [error for seed in range(SEEDS) for error in errors_of(seed)])
    heading("London faces", *METHOD_NAMES.values(), "DFAT − ridge")
    with tempfile.TemporaryDirectory() as scratch:
        files = real.as_raters_get(real.london_faces(data, "neutral"), "face", Path(scratch))
        for name in ("paper", *PICTURE_ENCODERS[:full]):
            dataset = london(data, real.describe_all(load_extractor("face", name), files))
            report(f"{name}, no labels", evaluate({"": replace(dataset, attributes=[])}).errors)
            report(f"{name}, sex and age labelled", evaluate({"": dataset}).errors)


if __name__ == "__main__":
    main()

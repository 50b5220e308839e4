"""DFAT against its baselines, on simulated studies and on the London faces. MAE and r, 2-fold cross-validation."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.feature_accuracy import PICTURE_ENCODERS, heading
from modeling.dataset import UNKNOWN, Attribute, Dataset
from modeling.evaluation.crossvalidation import evaluate
from modeling.evaluation.measures import METHOD_NAMES
from modeling.features.extractors.files import load_extractor
from tests import feature_accuracy as real
from tests.harness.london import shared_data_folder
from tests.modeling.synthetic import as_dataset, simulate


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


def few_scores(dataset, seed):
    """Each task has scores for 80 instances of its own."""
    rng, n = np.random.default_rng(seed), len(dataset.people)
    return replace(
        dataset, scores={t: np.where(rng.permutation(n) < 80, s, np.nan) for t, s in dataset.scores.items()}
    )


STUDIES = {
    "620, 80 scored a task; labels carry all": lambda seed: few_scores(as_dataset(simulate(620, seed)), seed),
    "620, 80 scored a task; labels carry half": lambda seed: few_scores(
        as_dataset(simulate(620, seed, carried=0.5)), seed
    ),
    "620, the same 80 scored; labels carry all": lambda seed: as_dataset(simulate(620, seed), scored=80),
    "620, all scored; labels carry all": lambda seed: as_dataset(simulate(620, seed)),
    "200, all scored; labels carry nothing": lambda seed: as_dataset(simulate(200, seed, carried=0)),
    "200, all scored; no labels": lambda seed: replace(as_dataset(simulate(200, seed)), attributes=[]),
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
    parser.add_argument(
        "--full", action="store_true", help="five studies of each sort, and SigLIP: needs likewise[encoders]"
    )
    full, data = parser.parse_args().full, shared_data_folder()
    heading("Simulated instances", *METHOD_NAMES.values(), "DFAT − ridge, worst task")
    for name, make in STUDIES.items():
        report(
            name,
            [e for seed in range(5 if full else 1) for e in evaluate({"": make(seed)}, repeats=1).errors],
        )
    heading("London faces", *METHOD_NAMES.values(), "DFAT − ridge")
    with tempfile.TemporaryDirectory() as scratch:
        files = real.as_raters_get(real.london_faces(data, "neutral"), "face", Path(scratch))
        for name in ("paper", *PICTURE_ENCODERS[:full]):
            dataset = london(data, real.describe_all(load_extractor("face", name), files))
            report(f"{name}, no labels", evaluate({"": replace(dataset, attributes=[])}).errors)
            report(f"{name}, sex and age labelled", evaluate({"": dataset}).errors)


if __name__ == "__main__":
    main()

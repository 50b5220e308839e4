"""Two-fold cross-validation, repeated, within each group and from each group to the others."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

import numpy as np

from annotation.tasks import TASKS
from modeling.arrays import Array, Mask, Named, present
from modeling.dataset import UNKNOWN, Dataset, likeliest_values
from modeling.evaluation.measures import Accuracy, Measures, ScoreError
from modeling.evaluation.methods import METHODS
from modeling.folds import deal_folds
from modeling.threads import one_blas_thread
from modeling.training_set import TrainingSet
from scoring.estimators.scale import HIGHEST, LOWEST

REPEATS = 10


def plan(datasets: Mapping[str, Dataset], repeats: int = REPEATS) -> list[Callable[[], Measures]]:
    """The evaluation as independent steps, so that a worker can do other jobs between them.

    A group that shares no person with another is tested on it after training on all its instances, as in the
    paper. Otherwise each fold's model is tested on those of the other's people that it has not seen.
    """
    steps: list[Callable[[], Measures]] = []
    for group, dataset in datasets.items():
        others = {name: other for name, other in datasets.items() if name != group}
        apart = {
            name: other for name, other in others.items() if not np.isin(other.people, dataset.people).any()
        }
        sharing = {name: other for name, other in others.items() if name not in apart}
        for repeat in range(repeats):
            steps += [partial(_fold, group, dataset, rows, sharing) for rows in halves(dataset, repeat)]
        if apart:
            steps.append(partial(_whole, group, dataset, apart))
    return steps


def evaluate(datasets: Mapping[str, Dataset], repeats: int = REPEATS) -> Measures:
    measures = Measures()
    for step in plan(datasets, repeats):
        measures.extend(step())
    return measures.averaged(repeats)


def halves(dataset: Dataset, seed: int) -> list[Mask]:
    scored = np.any([dataset.scored(task) for task in dataset.scores], axis=0)
    fold_of = deal_folds(dataset.people, scored, 2, np.random.default_rng(seed))
    return [fold_of == 0, fold_of == 1]


def hold_out(
    group: str, dataset: Dataset, training: TrainingSet, rows: Mask, methods: Collection[str]
) -> tuple[Measures, dict[str, Array]]:
    """Measure the methods on rows that they have not seen. Also returns DFAT's predictions for those rows."""
    measures, test = Measures(), training.reduce(dataset, rows)
    for method in methods:
        predicted = METHODS[method](training, test)
        measures.errors += _errors((group, group), method, training, predicted, dataset, rows)
    guesses = likeliest_values(dataset.attributes, training.dfat.predict_attributes(test))
    for name, guess in guesses.items():
        truth, taught = dataset.labels[name][rows], dataset.labels[name][~rows]
        known = (truth != UNKNOWN) & (guess != UNKNOWN)
        if known.any():
            commonest = np.bincount(taught[taught != UNKNOWN]).argmax()
            shares = (float(np.mean(truth[known] == answer)) for answer in (guess[known], commonest))
            measures.accuracies.append(Accuracy(group, name, *shares))
    return measures, training.dfat.predict(test)


def on_scale(scores: Array) -> Array:
    return np.clip(scores, LOWEST, HIGHEST)


@one_blas_thread()
def _fold(group: str, dataset: Dataset, rows: Mask, others: Mapping[str, Dataset]) -> Measures:
    training = TrainingSet(dataset, rows)
    if not training.scores:
        return Measures()
    measures, _ = hold_out(group, dataset, training, ~rows, METHODS)
    measures.errors += _across(group, training, others)
    return measures


@one_blas_thread()
def _whole(group: str, dataset: Dataset, others: Mapping[str, Dataset]) -> Measures:
    return Measures(list(_across(group, TrainingSet(dataset, dataset.having([])), others)))


def _across(group: str, training: TrainingSet, others: Mapping[str, Dataset]) -> Iterator[ScoreError]:
    for name, other in others.items():
        rows = ~np.isin(other.people, training.people)
        test = training.reduce(other, rows)
        for method in ("mean", "dfat"):
            yield from _errors((group, name), method, training, METHODS[method](training, test), other, rows)


def _errors(
    groups: tuple[str, str], method: str, training: TrainingSet, predicted: Named, tested: Dataset, rows: Mask
) -> Iterator[ScoreError]:
    for task in [task for task in predicted if task in tested.scores]:
        known = tested.scored(task)[rows] & present(predicted[task])
        if known.any():
            guess, truth = on_scale(predicted[task][known]), tested.scores[task][rows][known]
            varied = min(guess.std(), truth.std()) > 1e-9
            r = float(np.corrcoef(guess, truth)[0, 1]) if varied else 0.0
            labelled = any(name in training.attributes for name in TASKS[task])
            yield ScoreError(*groups, task, method, float(np.abs(guess - truth).mean()), r, labelled)

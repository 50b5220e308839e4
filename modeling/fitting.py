"""One model of one group: DFAT on all its data, with the errors that it makes on people held out."""

from dataclasses import dataclass

import numpy as np

from annotation.tasks import TASKS
from modeling.arrays import Array
from modeling.dataset import Dataset, columns_of
from modeling.dfat.estimator import DFAT
from modeling.dfat.network import Network
from modeling.evaluation.crossvalidation import halves, hold_out, on_scale
from modeling.evaluation.measures import Measures
from modeling.threads import one_blas_thread
from modeling.training_set import TrainingSet


@dataclass(frozen=True)
class Fit:
    model: DFAT
    # Takes raw features.
    network: Network
    held_out: Measures
    # By task: each instance's score as predicted from the half of the people that it is not in.
    held_out_scores: dict[str, Array]
    # Task, attribute and importance.
    importance: list[tuple[str, str, float]]


@one_blas_thread()
def fit_model(group: str, dataset: Dataset) -> Fit:
    held_out = Measures()
    scores = {task: np.full(len(dataset.people), np.nan) for task in dataset.scores}
    for rows in halves(dataset, seed=0):
        half = TrainingSet(dataset, rows)
        if half.scores:
            measures, predicted = hold_out(group, dataset, half, ~rows, ("mean", "dfat"))
            held_out.extend(measures)
            for task, values in predicted.items():
                scores[task][~rows] = on_scale(values)
    whole = TrainingSet(dataset, dataset.having([]))
    network = whole.on_raw_features(whole.dfat.network_)
    return Fit(whole.dfat, network, held_out.averaged(), scores, importance(dataset, network))


def importance(dataset: Dataset, network: Network) -> list[tuple[str, str, float]]:
    """Figure 11: the largest absolute ω among an attribute's values, as a share of the task's largest."""
    columns, shares = columns_of(dataset.attributes), []
    for place, task in enumerate(network.intercepts):
        sizes = {
            each.name: float(np.abs(network.layers[each.modality].to_tasks[columns[each.name], place]).max())
            for each in dataset.attributes
            if each.modality in TASKS[task]
        }
        shares += [(task, name, size / (max(sizes.values()) or 1)) for name, size in sizes.items()]
    return shares

"""What the models make of the instances, kept apart from what was measured."""

from exports.columns import GROUP, INSTANCE, TASK, Column, Table
from exports.moment import Moment
from modeling.results import held_out_scores


def predictions(moment: Moment) -> Table:
    columns = [
        INSTANCE,
        GROUP,
        TASK,
        Column(
            "predicted", "number", "DFAT's score for it, from a model that was not trained on this person."
        ),
        Column("model_version", "integer", "The version of the group's model; see provenance.json."),
        Column("held_out_mae", "number", "That model's mean absolute error in this task."),
    ]
    rows = ((moment.names[instance], *cells) for instance, *cells in held_out_scores(moment.study))
    meaning = (
        "Predictions of one group's judgments, which are not measurements. A group needs a model to have any."
    )
    return Table("predictions", meaning, columns, rows)

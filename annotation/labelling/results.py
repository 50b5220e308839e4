"""Reading labels and their consensus. The consensus is kept with each answer, so it is always current."""

from django.db.models import QuerySet

from annotation.labelling.items import attributes_of
from annotation.labelling.models import ConsensusRevision, Item, Label
from annotation.models import Study


def labels_of(study: Study) -> QuerySet[Label]:
    """Every answer, those of excluded annotators too. A label without a value is "can't tell"."""
    return Label.objects.filter(item__attribute__in=attributes_of(study), state=Label.State.ANSWERED)


def consensus(study: Study) -> dict[str, dict[int, str]]:
    """Attribute's name → instance's id → value's name: by majority, settled by staff, or gold."""
    found = {}
    for attribute in attributes_of(study).prefetch_related("values"):
        names = {value.pk: value.name for value in attribute.values.all()}
        decided = (
            Item.objects.filter(attribute=attribute).exclude(value=None).values_list("instance", "value")
        )
        found[attribute.name] = {instance_id: names[value_id] for instance_id, value_id in decided}
    return found


def consensus_revisions() -> dict[int, int]:
    """For each study's id, a number that rises with its consensus and attributes. Absent means 0."""
    return dict(ConsensusRevision.objects.values_list("study", "number"))

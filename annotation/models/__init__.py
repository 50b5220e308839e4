from annotation.models.batches import Batch, Coverage, Lease, Ranking, Sighting
from annotation.models.instances import Instance, Stimulus
from annotation.models.raters import Consent, Link, Question, Rater
from annotation.models.studies import Group, Pool, Study

__all__ = [
    "Batch",
    "Consent",
    "Coverage",
    "Group",
    "Instance",
    "Lease",
    "Link",
    "Pool",
    "Question",
    "Ranking",
    "Rater",
    "Sighting",
    "Stimulus",
    "Study",
]

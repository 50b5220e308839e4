"""Batches, their rankings, and the tallies from which the next batch is chosen."""

from django.db import models

from annotation.models.instances import Instance
from annotation.models.raters import Rater
from annotation.models.studies import Pool


class Lease(models.Model):
    """Work handed to one rater. It counts toward the quota while it is held or once it is answered."""

    class State(models.TextChoices):
        HELD = "held"
        RELEASED = "released"
        ANSWERED = "answered"

    state = models.CharField(max_length=8, choices=State, default=State.HELD)
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True


class Batch(Lease):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="batches", db_index=False)
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="batches", db_index=False)
    # Instance ids in the order of the cards. An erased instance leaves null, so the others keep their place.
    cards = models.JSONField()
    # Above 0 for a bridge, which puts late instances beside anchors.
    anchoring = models.PositiveSmallIntegerField(default=0)
    # Set for imported batches, whose card positions are unknown: what makes a second import a no-op.
    import_key = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [models.Index(fields=["pool", "state"]), models.Index(fields=["rater", "state"])]

    @property
    def instance_ids(self) -> list[int]:
        return [card for card in self.cards if card is not None]


class Ranking(models.Model):
    """A rater's answer to a batch. Only erasure ever changes it."""

    batch = models.OneToOneField(Batch, models.CASCADE, primary_key=True, related_name="ranking")
    order = models.JSONField(help_text="Instance ids, best first.")
    times = models.JSONField(null=True, help_text="Milliseconds from the start to each Like, in that order.")
    created_at = models.DateTimeField()


class Coverage(models.Model):
    """How far one instance has come in one pool. Derived from the batches; see `annotation.coverage`."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="coverage", db_index=False)
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="coverage", db_index=False)
    # Different included raters who have ranked it or hold it now.
    taken = models.IntegerField(default=0)
    # Not yet on the scale of the others.
    late = models.BooleanField(default=False)
    # Breaks ties at random; drawn again each time the instance is handed out.
    shuffle = models.IntegerField()
    # How often it has been shown at each card position.
    positions = models.BinaryField(default=b"")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instance", "pool"], name="coverage_once")]
        indexes = [models.Index(fields=["pool", "late", "taken", "shuffle"], name="least_covered")]


class Sighting(models.Model):
    """A rater has been handed an instance in a pool: never again there, and they may fetch its media."""

    pk = models.CompositePrimaryKey("rater", "pool", "instance")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="sightings", db_index=False)
    # Without constraints or indexes, which would slow every answer: `annotation.erasing` deletes these rows.
    pool = models.ForeignKey(Pool, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    instance = models.ForeignKey(
        Instance, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )

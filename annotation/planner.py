"""Keeps PostgreSQL's query planner informed after rows were added in bulk.

Until its own statistics catch up, which in a large database may be never, it takes a new study for a handful
of rows. It then joins tables row by row with each other, and sorts a whole pool for every batch.
"""

from django.db import connection
from django.db.models import Model

BULK = 500


def note_added(count: int, *models: type[Model]) -> None:
    """Call it in the transaction that added `count` rows, so that nobody meets them without statistics."""
    if connection.vendor == "postgresql" and count >= BULK:
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            # Without SKIP_LOCKED, two studies' imports would wait for each other.
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")

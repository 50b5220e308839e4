"""What every process does before its own work."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation.errors import Refusal
from likewise import datafolder

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "likewise.settings")


def load_django() -> None:
    """Make the models importable. Writes nothing."""
    django.setup()


def make_data_folder() -> None:
    datafolder.make(settings.DATA_DIR)


def prepare_database() -> None:
    """Create the data folder and bring the database up to this version, one process at a time."""
    make_data_folder()
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        try:
            connection.ensure_connection()
        except DatabaseError as error:
            raise Refusal(f"The database cannot be opened: {error}") from error
        executor = MigrationExecutor(connection)
        if set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes):
            raise Refusal("This data was written by a newer Likewise. Upgrade Likewise to open it.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)

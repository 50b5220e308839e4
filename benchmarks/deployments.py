"""Running installations to measure, with durable commits as in production."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.harness.servers import Postgres, Redis
from tests.harness.site import Site

DEPLOYMENTS = ("embedded", "scaled out")


@contextmanager
def serving(deployment):
    """`likewise serve` as it comes, or on PostgreSQL and Redis with the compose file's two web processes."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="likewise-bench-")))
        if deployment == "embedded":
            yield stack.enter_context(Site(folder)).serve()
        else:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            site = stack.enter_context(
                Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
            )
            yield site.serve("--processes", 2)


def seed_studies(site, sizes, modalities=("face",)):
    """Open a study of each size, with stand-ins for media. Returns their join codes."""
    command = [sys.executable, "-m", "benchmarks.seeding", ",".join(modalities), *map(str, sizes)]
    return subprocess.check_output(command, env=site.environment, text=True).split()

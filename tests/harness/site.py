"""An installation of Likewise, driven from outside as an operator would."""

import csv
import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg2

from tests.harness.client import Client
from tests.harness.waiting import wait_for

OWN_VARIABLES = (
    "LIKEWISE_",
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_URL",
    "DJANGO_",
    "PYTHONPATH",
    "PYTHONDONTWRITEBYTECODE",
)
UNSCORED_POOLS = """
    SELECT id FROM annotation_pool pool
    WHERE EXISTS (SELECT 1 FROM annotation_batch WHERE pool_id = pool.id AND state = 'answered')
    AND NOT EXISTS (
        SELECT 1 FROM scoring_result WHERE pool_id = pool.id AND kind = 'scores' AND revision = pool.revision
    )
"""


class Site:
    """Use it in a `with` block, which ends every process that it started."""

    def __init__(self, folder, program=(sys.executable, "-m", "likewise"), **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.log = folder / "log.txt"
        self.program = program
        self.log.touch()
        # Chosen by the first server, and kept so that raters find the next.
        self.port = 0
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(OWN_VARIABLES)}
        self.environment = {**inherited, "LIKEWISE_DATA": str(folder / "data"), **variables}
        self.data = Path(self.environment["LIKEWISE_DATA"])
        self.started = []
        self._exports = count()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def run(self, *arguments, check=True):
        """Run a command to its end."""
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def start(self, *arguments):
        """Start a command in a process group of its own."""
        with self.log.open("a") as log:
            process = psutil.Popen(
                [*self.program, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.started.append(process)
        return process

    def listen(self, *arguments):
        """Start a command that serves. Returns the port that it prints, once that answers."""
        earlier = len(self.log.read_text())
        process = self.start(*arguments)

        def answering_port():
            printed = self.log.read_text()[earlier:]
            assert process.poll() is None, printed
            found = re.search(r"listening at http://127\.0\.0\.1:(\d+)/", printed)
            return found and self.health(int(found[1]))["ready"] and int(found[1])

        return wait_for(answering_port, "the web server", seconds=300)

    def serve(self, *options, command="serve"):
        self.port = self.listen(command, "--port", self.port, *options)
        self.server = self.started[-1]
        self.wait_until_ready()
        return self

    def health(self, port=None):
        with suppress(ConnectionError), Client(port or self.port) as client:
            return client.request("GET", "/healthz").json()
        return {"ready": False}

    def wait_until_ready(self, port=None):
        """Until the web server answers and has heard from the scheduler and both workers."""

        def ready():
            assert self.started[-1].poll() is None, self.log.read_text()
            return self.health(port) == {"ready": True, "outages": []}

        try:
            wait_for(ready, "the server to be ready")
        except TimeoutError as error:
            error.add_note(f"{self.health(port)}\n{self.log.read_text()[-5000:]}")
            raise

    def child(self, words):
        """The running descendant of `serve` whose command line holds `words`."""

        def find():
            for process in self.server.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if words in " ".join(process.cmdline()):
                        return process
            return None

        return wait_for(find, f"a process with {words!r}")

    def processor_seconds(self):
        """Used so far by all that was started and still runs."""
        return sum(sum(process.cpu_times()[:2]) for process in self.family())

    def family(self):
        return [each for process in self.started for each in (process, *process.children(recursive=True))]

    def kill(self):
        for process in self.started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.started.clear()

    def create(self, study_file):
        """Returns the code in the join link."""
        return self.run("create", study_file).stdout.splitlines()[-1].split("/")[-2]

    def export(self, slug):
        """Returns the rows of the scores, rankings and instances, by those names, and the "folder"."""
        target = self.folder / f"export-{next(self._exports)}"
        self.run("export", slug, target)
        tables = {
            name: list(csv.DictReader((target / f"{name}.csv").read_text("utf-8-sig").splitlines()))
            for name in ("scores", "rankings", "instances")
        }
        return {**tables, "folder": target}

    def query(self, sql):
        """Read the database without any of Likewise's code."""
        url = self.environment.get("DATABASE_URL")
        connection = (
            psycopg2.connect(url) if url else sqlite3.connect(self.data / "likewise.sqlite3", timeout=60)
        )
        with closing(connection):
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall()

    def wait_until_scored(self):
        """Until the workers have stored current scores for everything that has been ranked."""
        wait_for(lambda: not self.query(UNSCORED_POOLS), "the workers to catch up")

    def wait_for_rows(self, sql, seconds=900):
        """Until the workers have stored what this query looks for."""

        def found():
            failed = self.query("SELECT kind, error FROM jobs_job WHERE state = 'failed'")
            assert not failed, failed
            return self.query(sql)

        return wait_for(found, sql, seconds)

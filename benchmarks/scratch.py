"""Import this first: it gives the process an empty installation, removed at exit."""

import atexit
import os
import shutil
import tempfile

from likewise import startup

os.environ["LIKEWISE_DATA"] = tempfile.mkdtemp(prefix="likewise-bench-")
atexit.register(shutil.rmtree, os.environ["LIKEWISE_DATA"], ignore_errors=True)
startup.load_django()
startup.prepare_database()

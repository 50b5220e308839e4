import atexit
import os
import shutil
import tempfile

os.environ["LIKEWISE_DATA"] = tempfile.mkdtemp(prefix="likewise-test-")
atexit.register(shutil.rmtree, os.environ["LIKEWISE_DATA"], ignore_errors=True)

from likewise.settings import *  # noqa: E402, F403
from likewise.settings import DATA_DIR, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads meet the same locks as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
# Threads that tests start would otherwise leave their connections open.
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

"""The web server: Granian's main process, which loads no Django, and its workers, which do."""

import gc
import multiprocessing
import os
import sys
from importlib import import_module
from multiprocessing import resource_tracker
from wsgiref.types import WSGIApplication

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from likewise.serving import lifetime

DJANGO_THREADS = 4
CLIENT_THREADS = 256
WAITING_REQUESTS = 4096
OPEN_FILES = 10_240  # the most that macOS grants


def run(host: str, port: int, processes: int) -> None:
    """Serve until stopped, or until a worker dies: whoever started us starts us again."""
    allow_many_connections()
    Granian(
        "likewise",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        blocking_threads=CLIENT_THREADS,
        backpressure=WAITING_REQUESTS,
        workers_kill_timeout=lifetime.GRACE_SECONDS // 2,
        log_level=LogLevels.error,
        log_dictconfig={"loggers": {"_granian": {"handlers": []}}},
    ).serve(target_loader=load_application, wrap_loader=False)
    # Older Pythons leave this helper process of multiprocessing to outlive its parent.
    if os.name == "posix":
        resource_tracker._resource_tracker._stop()  # type: ignore[attr-defined]


def allow_many_connections() -> None:
    """A browser opens six, and many systems start a process with room for only 256 or 1,024 files."""
    if sys.platform != "win32":
        resource = import_module("resource")
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < OPEN_FILES:
            ceiling = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (ceiling, hard))


def load_application() -> WSGIApplication:
    if parent := multiprocessing.parent_process():
        lifetime.stop_after(parent.join)
    application = import_module("likewise.wsgi").application
    # Loaded now, so that the first rater does not wait for them.
    import_module("likewise.urls")
    import_module("scipy.optimize")
    gateway: WSGIApplication = import_module("likewise.serving.gateway").Gateway(application, DJANGO_THREADS)
    # What is loaded stays, so full collections need not pause requests to walk it.
    gc.freeze()
    return gateway


if __name__ == "__main__":
    lifetime.follow_supervisor()
    run(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

"""Things break while raters work, and every request is sent twice. Nothing may be lost."""

import signal
import time
from contextlib import suppress

import psutil

from annotation.jobs.scheduler import BROKER_DOWN
from tests.harness.fieldwork import Fieldwork
from tests.harness.site import UNSCORED_POOLS
from tests.harness.studies import assert_scored_as_by_a_fresh_fit, assert_whole, write_plain_study
from tests.harness.waiting import wait_for

RATERS = 4
SCORING_NOW = "SELECT worker FROM jobs_job WHERE kind = 'scores' AND state = 'running'"


def kill_the_web_server(site, fieldwork):
    site.child("multiprocessing.spawn").kill()
    fieldwork.run_into_trouble()


def suspend_a_worker_in_mid_task(site, fieldwork):
    """A job lasts milliseconds, so the worker is stepped forward until it is caught holding one."""
    worker = site.child("--queue scoring")
    worker.suspend()
    while not (holders := site.query(SCORING_NOW)):
        if not site.query(UNSCORED_POOLS):
            worker.resume()
            fieldwork.answer(1)
        worker.resume()
        time.sleep(0.005)
        worker.suspend()
    assert holders == [(worker.cmdline()[-1],)], "Its successor finds the job by this name."
    return worker


def kill_a_worker_in_mid_task(site, fieldwork):
    suspend_a_worker_in_mid_task(site, fieldwork).kill()


def kill_everything(site, fieldwork):
    site.kill()
    fieldwork.run_into_trouble()
    site.serve()


def fill_the_disk(site, fieldwork):
    """A file-size limit of nothing fails every write, to the database, the broker and the log."""
    limit_file_size(site.family(), 0)
    fieldwork.run_into_trouble()
    limit_file_size(site.family(), psutil.RLIM_INFINITY)


def limit_file_size(processes, size):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def server_faults(postgres, redis_server):
    def stop_redis(site, fieldwork):
        worker = suspend_a_worker_in_mid_task(site, fieldwork)
        redis_server.stop()
        worker.resume()
        fieldwork.answer(RATERS)
        wait_for(lambda: "Cannot connect to redis" in site.log.read_text(), "a worker to miss Redis")
        wait_for(lambda: not site.query(SCORING_NOW), "the task to end")
        redis_server.start()

    def freeze_redis(site, fieldwork):
        redis_server.process.send_signal(signal.SIGSTOP)
        fieldwork.answer(RATERS)
        wait_for(lambda: BROKER_DOWN in site.health()["outages"], "the scheduler to give up on Redis")
        redis_server.process.send_signal(signal.SIGCONT)

    def flush_redis(site, fieldwork):
        redis_server.client.flushall()

    def restart_postgres(site, fieldwork):
        postgres.stop()
        fieldwork.run_into_trouble()
        postgres.start()

    return [stop_redis, freeze_redis, flush_redis, restart_postgres]


def test_each_acknowledged_answer_is_stored_once_and_the_scores_catch_up(site, deployment, request):
    faults = [kill_the_web_server, kill_a_worker_in_mid_task, kill_everything]
    if deployment:
        faults += server_faults(request.getfixturevalue("postgres"), request.getfixturevalue("redis_server"))
    elif psutil.LINUX:
        faults.append(fill_the_disk)
    code = site.create(
        write_plain_study(site.folder, "faults", 100, batch_size=4, raters_per_instance=RATERS)
    )

    with Fieldwork(site.port, code, RATERS) as fieldwork:
        for fault in faults:
            print(fault.__name__)
            fieldwork.allow(RATERS)
            fault(site, fieldwork)
            fieldwork.answer(1)
            site.wait_until_scored()

    site.wait_until_scored()
    export = site.export("faults")
    assert_whole(export, fieldwork.raters, quota=RATERS)
    assert_scored_as_by_a_fresh_fit(site, export)
    assert not any(rater.token in site.log.read_text() for rater in fieldwork.raters)

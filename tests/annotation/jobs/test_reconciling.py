import errno
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import DatabaseError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.errors import Refusal
from annotation.jobs import leases, running, status
from annotation.jobs.inline import run_pending
from annotation.jobs.kinds import job_kinds
from annotation.jobs.models import Job
from annotation.jobs.reconciling import reconcile
from tests.harness.waiting import wait_for


def raising(error):
    def during_work(progress):
        raise error

    return during_work


def let_time_pass():
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.update(due_at=past, leased_until=past)


def claim(worker="first"):
    reconcile("scoring")
    return leases.claim_next("scoring", worker)


def test_every_declared_kind_names_functions_that_exist():
    assert "scores" in job_kinds()
    for kind in job_kinds().values():
        assert all(callable(import_string(path)) for path in (kind.work, kind.warm_up) if path)


def test_many_changes_cause_one_recomputation_of_the_latest(ledger):
    for revision in range(1, 6):
        ledger.inputs["a"] = revision
        reconcile("scoring")
    assert run_pending() == 1
    assert [stale.revision for stale in ledger.runs] == [5]
    assert not status.unfinished_jobs(ledger.study.pk)


def test_a_change_during_the_work_causes_another_run(ledger):
    ledger.during_work = lambda progress: ledger.inputs.update(a=2)
    run_pending()
    assert [stale.revision for stale in ledger.runs] == [1, 2]


def test_reconciling_writes_nothing_when_nothing_has_changed(ledger, django_assert_num_queries):
    reconcile("scoring")
    with django_assert_num_queries(1):
        reconcile("scoring")


def test_a_subject_rests_for_its_minimum_interval(ledger):
    running.run(claim())
    ledger.inputs["a"] = 2
    assert claim() is None
    let_time_pass()
    assert claim() is not None


def test_a_result_refreshed_elsewhere_is_not_computed_again(ledger):
    ledger.inputs["b"] = 1
    job = claim()
    ledger.results.update(ledger.inputs)
    running.run(job)
    reconcile("scoring")
    assert ledger.runs == []
    assert not status.unfinished_jobs(ledger.study.pk)


def test_urgent_work_goes_first_and_only_to_its_own_queue(ledger, declared):
    reconcile("scoring")
    declared["upload"] = replace(declared["ledger"], name="upload", urgent=True)
    declared["training"] = replace(declared["ledger"], name="training", queue="slow")
    reconcile("slow")
    assert [claim().kind, claim().kind, claim()] == ["upload", "ledger", None]


def test_of_two_workers_that_read_a_job_only_one_gets_it(ledger):
    reconcile("scoring")
    assert [leases.claim(job, "any") for job in (Job.objects.get(), Job.objects.get())] == [True, False]


def test_a_job_passes_on_when_its_lease_runs_out_and_the_old_holder_is_ignored(ledger):
    frozen = claim("frozen")
    assert claim("second") is None
    let_time_pass()
    reconcile("scoring")
    let_time_pass()
    assert claim("second").attempts == 2
    assert not leases.renew(frozen)
    leases.finish(frozen, rest=timedelta())
    assert Job.objects.values_list("state", "worker").get() == ("running", "second")


def test_attempts_are_bounded_and_the_error_is_on_show(ledger):
    ledger.during_work = raising(ValueError("singular matrix"))
    for _ in range(leases.MAX_ATTEMPTS):
        with pytest.raises(ValueError, match="singular"):
            run_pending()
    assert run_pending() == 0
    job = status.unfinished_jobs(ledger.study.pk).get()
    assert (job.title, job.state, job.error) == ("Keeping books", "failed", "ValueError: singular matrix")


def test_a_job_that_keeps_killing_its_worker_fails(ledger):
    for _ in range(leases.MAX_ATTEMPTS):
        assert claim()
        let_time_pass()
        reconcile("scoring")
        let_time_pass()
    assert claim() is None
    assert "worker died" in Job.objects.get(state="failed").error


@pytest.mark.parametrize("mend", ["retry", "new inputs"])
def test_a_refusal_fails_at_once_until_it_is_retried_or_the_inputs_change(ledger, mend):
    ledger.during_work = raising(Refusal("Too few instances."))
    assert run_pending() == 1
    assert Job.objects.get(state="failed").error == "Too few instances."
    ledger.during_work = lambda progress: None
    if mend == "retry":
        leases.retry(Job.objects.get())
    else:
        ledger.inputs["a"] = 2
    run_pending()
    assert ledger.results == ledger.inputs
    assert Job.objects.get().error == ""


@pytest.mark.parametrize("error", [OperationalError("gone"), OSError(errno.ENOSPC, "full"), SystemExit()])
def test_an_outage_or_a_clean_stop_uses_no_attempt(ledger, error):
    ledger.during_work = raising(error)
    with pytest.raises(type(error)):
        run_pending()
    assert Job.objects.values_list("state", "attempts").get() == ("waiting", 0)


def test_a_faulty_query_is_no_outage(transactional_db, ledger):
    ledger.during_work = lambda progress: connection.cursor().execute("SELECT * FROM nowhere")
    with pytest.raises(DatabaseError):
        run_pending()
    assert Job.objects.get().attempts == 1


def test_work_that_leaves_its_result_stale_does_not_loop(ledger, declared):
    declared["ledger"] = replace(declared["ledger"], work="operator.is_")
    with pytest.raises(RuntimeError, match="still out of date"):
        run_pending()


def test_progress_is_published_and_work_stops_once_its_study_is_deleted(transactional_db, ledger):
    def during_work(progress):
        progress(3, 4, "Adding up")
        wait_for(Job.objects.filter(done=3, total=4, note="Adding up").exists, "the progress")
        Job.objects.all().delete()
        wait_for(lambda: progress(4, 4), "the loss of the lease")

    ledger.during_work = during_work
    reconcile("scoring")
    running.run_due("scoring", "worker")
    assert (len(ledger.runs), ledger.results) == (1, {})

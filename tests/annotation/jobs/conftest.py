import pytest

from annotation.jobs import kinds, models, running
from annotation.jobs.kinds import JobKind, Stale
from annotation.models import Study


class Ledger:
    """A kind of result for tests: `inputs` and `results` hold a revision for each subject."""

    def __init__(self, study):
        self.study = study
        self.inputs = {"a": 1}
        self.results = {}
        self.runs = []
        self.during_work = lambda progress: None

    def stale(self):
        return [
            Stale(self.study.pk, key, new) for key, new in self.inputs.items() if self.results.get(key) != new
        ]

    def work(self, stale, progress):
        self.runs.append(stale)
        self.during_work(progress)
        self.results[stale.subject] = stale.revision


@pytest.fixture
def declared(monkeypatch):
    """Stands in for the apps' job kinds."""
    declared = {}
    for module in (kinds, models, running):
        monkeypatch.setattr(module, "job_kinds", lambda: declared)
    return declared


@pytest.fixture
def ledger(db, declared, monkeypatch):
    ledger = Ledger(Study.objects.create(slug="jobs"))
    monkeypatch.setattr(kinds, "ledger_work", ledger.work, raising=False)
    work = f"{kinds.__name__}.ledger_work"
    declared["ledger"] = JobKind("ledger", "Keeping books", "scoring", ledger.stale, work, min_interval=60)
    return ledger

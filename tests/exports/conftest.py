"""One study with everything in it, exported once with every extra."""

from collections import defaultdict
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from django.db import transaction
from django.test import override_settings

from annotation import batches, excluding, joining, questions, studies
from annotation.labelling import measuring, planning, schema
from annotation.labelling.simulation import Annotators, simulate_annotators
from annotation.models import Instance, Rater
from exports.dataset import export_study
from exports.extras import EXTRAS
from exports.moment import moment_of
from exports.report import Report
from modeling import evaluating
from tests.factories import make_study
from tests.feature_factories import give_features

AWKWARD = ["007", "=1+1", "-5", "-x", "@home", "'=quoted", "NA", "张伟", 'a,"b"', "<r>x</r>", "1e5", "a/../b"]
NAMES = AWKWARD + [f"plain-{number}" for number in range(18)]
GROUPS = ["东方 <b>", "=west"]
# The second group puts the first group's favourite face last.
DISPUTED = NAMES[-1]


def rank_all(rater, merit, rng, given):
    """Notes each answer in `given`, as the browser would know it."""
    name_of = dict(Instance.objects.values_list("key", "name"))
    turn = batches.next_batch(rater)
    while turn.batch:
        task = turn.batch.pool.task
        order = sorted(turn.keys, key=lambda key: -merit(name_of[key], task) - rng.normal(0, 4))
        times = sorted(rng.integers(1, 20_000, len(order)).tolist())
        cards, names = ([name_of[key] for key in keys] for keys in (turn.keys, order))
        given[rater.pseudonym].append(
            SimpleNamespace(batch=turn.batch.pk, task=task, cards=cards, order=names, times=times)
        )
        turn = batches.submit_ranking(rater, turn.batch.pk, order, times)


def build():
    rng = np.random.default_rng(0)
    study = make_study(
        len(NAMES),
        ("face", "voice"),
        slug="rich",
        title="<script>alert(1)</script> 美",
        groups=GROUPS,
        tasks=["F", "V"],
        raters_per_instance=5,
        trial=True,
    )
    for instance, name in zip(study.instances.order_by("id"), NAMES, strict=True):
        Instance.objects.filter(pk=instance.pk).update(name=name)
    asked = [{"name": name, "text": "Age?", "options": ["18-29", "+30"]} for name in ("age", "group")]
    questions.set_questions(study, asked)
    given = defaultdict(list)
    for group in GROUPS:

        def merit(name, task, group=group):
            if (name, group, task) == (DISPUTED, GROUPS[1], "F"):
                return -20
            return NAMES.index(name) if task == "F" else NAMES.index(name) * 7 % 30

        for _ in range(5):
            link = studies.join_link(study)
            rater = joining.join(link, consent=True, adult=True, group=group, answers={"age": "+30"}).rater
            rank_all(rater, merit, rng, given)
    Rater.objects.filter(pk=rater.pk).update(
        outside_id="PROLIFIC-77", outside_session="SESSION-88", checks_failed=2
    )
    excluding.set_excluded(rater, True, "=PROLIFIC-77 failed\rtwo checks")
    schema.save_attribute(
        study, {"name": "smile", "modality": "face", "question": "Smiling?", "values": ["no", "=是"]}
    )
    smiles = {name: "=是" if NAMES.index(name) >= 10 else "no" for name in NAMES}
    crowd = Annotators(count=5, accuracy=0.9, cant_tell=0.1, seed=1)
    simulate_annotators(planning.create_job(study), lambda name, _: smiles[name], crowd)
    vectors = {}
    for modality in ("face", "voice"):
        vectors[modality] = {name: rng.normal(size=4) + NAMES.index(name) / 5 for name in NAMES}
        by_id = {pk: vectors[modality][name] for pk, name in study.instances.values_list("id", "name")}
        give_features(study, modality, by_id)
    known = {"names": NAMES, "groups": GROUPS, "disputed": DISPUTED, "smiles": smiles, "vectors": vectors}
    return study, SimpleNamespace(given=given, excluded=rater.pseudonym, **known)


@pytest.fixture(scope="session")
def rich(django_db_setup, django_db_blocker, tmp_path_factory):
    """`folder` is the export and `findings` the analyses by name. The database is left empty."""
    media = override_settings(MEDIA_ROOT=tmp_path_factory.mktemp("media"))
    one_repeat = patch.object(evaluating, "REPEATS", 1)
    with django_db_blocker.unblock(), media, one_repeat, transaction.atomic():
        study, known = build()
        known.folder = tmp_path_factory.mktemp("export")
        export_study(study, known.folder, list(EXTRAS))
        measuring.measure_study(study)
        with moment_of(study) as moment:
            known.findings = {section.name: found for section, found in Report.of(moment).sections}
        transaction.set_rollback(True)
    return known

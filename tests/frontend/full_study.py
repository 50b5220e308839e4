"""A study with something on every page, at any size, and the address of each of those pages.

It has two groups with half of the instances each, six tasks, and simulated raters and annotators.
"""

import numpy as np
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from annotation import pools, questions, studies
from annotation.jobs.inline import run_pending
from annotation.labelling import planning, schema
from annotation.labelling.models import Item
from annotation.models import Batch, Ranking, Rater
from annotation.simulation.judges import noisy_judge
from annotation.staff import api_tokens, audit, teams
from annotation.tasks import MODALITIES
from annotation.uploads.models import Upload
from annotation.video.models import Candidate, Video
from exports.analyses.sections import SECTIONS
from exports.models import Export
from frontend.staff import recruiting
from modeling.models import PredictionRequest
from modeling.training import retrain
from scoring.models import Result
from scoring.resampling import resample
from tests.factories import add_instances, make_study
from tests.feature_factories import give_features
from tests.frontend.routes import ROUTES
from tests.staff import make_staff

GROUPS = ("north", "south")
STAFF_NAMESPACES = ("console:", "api:", "models:", "results:", "curation:")
# Routes that only redirect, need a secret or send something stored.
NOT_PAGES = {
    *("console:home", "console:welcome", "models:api-evaluation"),
    *("results:export-file", "results:api-export-file", "results:exhibit", "results:api-exhibit"),
    *("curation:api-file", "curation:api-preview"),
}
VARIANTS = {
    "api:scores": ["?task=FDV"],
    "console:scores": ["", "?task=FDV&method=thurstone&page=2"],
    "console:instances": ["", "?search=1"],
    "console:raters": ["", "?view=flagged"],
    "console:recruit": ["", "?view=invitations"],
    "console:review": ["", "?state=agreed"],
    "console:preview": ["", "?step=FDV", "?step=label"],
}


def full_study(instances, scale, quota=15, attributes=(), text="Text"):
    """`scale` multiplies raters and all else that piles up. `text` is in every name and wording."""
    wording = ("title", "question", "instructions", "consent", "ethics_contact", "debrief")
    groups = [f"{text} {name}" for name in GROUPS]
    with transaction.atomic():
        study = make_study(0, groups=groups, raters_per_instance=quota, **dict.fromkeys(wording, text))
        study.administrator = make_staff(study, is_superuser=True, first_name=text)
        for group in groups:
            add_instances(study, instances // len(groups), MODALITIES, group)
        study.instances.filter(name="0").update(name=f"0 {text}")
        studies.set_status(study, "open")
        questions.set_questions(study, [{"name": "age", "text": text, "options": [text, "other"]}])
        _rank(study, scale, text)
        _label(study, scale, attributes, text)
        _pile_up(study, study.administrator, scale, text)
    run_pending("scores", "quality", "label-quality")
    _resample(study)
    return study


def train(study):
    for group in study.groups.all():
        retrain(group)
    return study


def _resample(study):
    """Intervals take long, so those of each group's first task stand in for its other tasks'."""
    for group in study.groups.all():
        first, *others = group.pools.all()
        resample(first.pk)
        result = first.results.get(kind=Result.Kind.CERTAINTY)
        for pool in others:
            result.pk, result.pool, result.revision = None, pool, pool.revision
            result.save()


def _rank(study, scale, text):
    rng, now, quota = np.random.default_rng(0), timezone.now(), study.raters_per_instance
    features = {modality: {} for modality in MODALITIES}
    for group in study.groups.all():
        ids = np.array(group.instances.values_list("id", flat=True))
        merits = rng.normal(size=len(ids))
        for vectors in features.values():
            vectors.update(zip(ids, merits[:, None] + rng.normal(size=(len(ids), 4)), strict=True))
        hands = -(-len(ids) // study.batch_size)
        fields = {"study": study, "group": group, "link": studies.join_link(study), "active_at": now}
        raters = Rater.objects.bulk_create(
            Rater(
                **fields,
                batches_done=6 * hands // scale,
                answers={"age": text},
                outside_id=f"{text}{group.pk}-{n}",
            )
            for n in range(quota * scale)
        )
        judge = noisy_judge(merits, 1, rng)
        for pool in group.pools.all():
            dealt = [
                (raters[turn * scale + number % scale], hand)
                for turn in range(quota)
                for number, hand in enumerate(np.array_split(rng.permutation(len(ids)), hands))
            ]
            held = {"pool": pool, "state": "answered", "issued_at": now, "expires_at": now}
            batches = Batch.objects.bulk_create(
                Batch(**held, rater=rater, cards=ids[hand].tolist()) for rater, hand in dealt
            )
            Ranking.objects.bulk_create(
                Ranking(
                    batch=batch,
                    order=ids[judge.rank(hand)].tolist(),
                    times=[2000 * (place + 1) for place in range(len(hand))],
                    created_at=now,
                )
                for batch, (_, hand) in zip(batches, dealt, strict=True)
            )
            pools.recount(pool)
    for modality, vectors in features.items():
        give_features(study, modality, vectors)


def _label(study, scale, names, text):
    """Three labels for each item. They agree on four items in five."""
    own = {"name": "mood", "modality": "face", "question": text, "values": [text, "other"]}
    schema.save_attributes(study, [own, *({"name": name} for name in names)])
    jobs = [planning.create_job(study, f"{text} {number}") for number in range(scale)]
    link, now = planning.job_link(jobs[0]), timezone.now()
    annotators = Rater.objects.bulk_create(
        Rater(study=study, activity="label", link=link, active_at=now) for _ in range(3 * scale)
    )
    for attribute in study.attributes.all():
        values, items = list(attribute.values.all()), list(attribute.items.values_list("pk", flat=True))
        for place, value in enumerate(values):
            own_items = attribute.items.filter(pk__in=items[place :: len(values)])
            own_items.update(state=Item.State.AGREED, value=value, answers=3, wanted=0)
        attribute.items.filter(pk__in=items[::5]).update(state=Item.State.UNRESOLVED, value=None)
    with connection.cursor() as cursor:
        # In SQL, since there are half a million of them at the largest size.
        for number, annotator in enumerate(annotators):
            cursor.execute(
                "INSERT INTO labelling_label (item_id, rater_id, value_id, state, issued_at, expires_at)"
                " SELECT item.id, %s, item.value_id, 'answered', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP"
                " FROM labelling_item item JOIN labelling_attribute kind ON kind.id = item.attribute_id"
                " WHERE kind.study_id = %s AND item.id %% %s = %s",
                [annotator.pk, study.pk, scale, number // 3],
            )


def _pile_up(study, by, scale, text):
    recruiting.create(study, by, 20 * scale, kind="invitation", name=text)
    for _ in range(scale):
        make_staff(study, "manager", first_name=text)
        make_study(0, title=text, question=text)
        teams.invite(study, "researcher", text, by)
        api_tokens.issue(by, text)
        audit.record(study, by, "Excluded a rater", text)
        recruiting.create(study, by, name=text, group=study.groups.first())
        problems = [{"text": text, "file": text}]
        Upload.objects.create(study=study, state="refused", summary=text, problems=problems)
        Export.objects.create(study=study, requested_by=text, extras=[])
        video = Video.objects.create(study=study, name=text, state="ready", width=640, height=480, seconds=9)
        box = {"proposal": [0, 0, 9, 9], "extent": [0, 0, 9, 9]}
        Candidate.objects.create(video=video, modality="face", time=1, start=0, end=2, **box)
    PredictionRequest.objects.create(study=study, files={})


def addresses(study, client):
    """For each staff route that answers GET: a name for each of its variants, and its address."""
    link = studies.join_link(study)
    by_argument = {
        "slug": study.slug,
        "code": link.code,
        "key": study.instances.first().key,
        "pseudonym": study.raters.order_by("pk").first().pseudonym,
        "name": "mood",
        "video_id": study.videos.first().pk,
        "pk": 0,
    }
    prediction = {"key": study.prediction_requests.get().key}
    by_route = {
        "console:group": {"pk": study.groups.first().pk},
        "console:question": {"name": "age"},
        "console:labelling-job": {"pk": study.labelling_jobs.first().pk},
        "console:person": {"pk": study.memberships.order_by("pk").last().user_id},
        "api:upload": {"pk": study.uploads.first().pk},
        "results:api-export": {"pk": study.exports.first().pk},
        "models:prediction": prediction,
        "models:api-prediction": prediction,
    }
    for route, converters in ROUTES:
        if not route.startswith(STAFF_NAMESPACES) or route in NOT_PAGES:
            continue
        for section in [each.name for each in SECTIONS] if "section" in converters else [""]:
            values = by_argument | by_route.get(route, {}) | {"section": section}
            path = reverse(route, kwargs={name: values[name] for name in converters})
            for query in VARIANTS.get(route, [""]):
                if client.get(path + query).status_code != 405:
                    yield f"{route} {section}{query}".strip(), path + query

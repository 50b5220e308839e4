"""The analyses, against the exported tables."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone

from exports.analyses.exhibits import Choices, in_sets
from exports.analyses.sections import find_section, findings_of
from exports.dataset import export_study
from modeling.models import Evaluation
from scoring.rescoring import rescore_study
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db
SVG = "{http://www.w3.org/2000/svg}"


def table(rich, name):
    return pd.read_parquet(rich.folder / "parquet" / f"{name}.parquet")


def exhibit(rich, section, name):
    return next(each for each in rich.findings[section].exhibits if each.name == name)


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_histograms_count_every_score_once_and_draw_those_counts(rich):
    scores = table(rich, "scores")
    figure = exhibit(rich, "scores", "histograms")
    expected = scores.groupby(["task", "group", scores.score.clip(upper=9.5).astype(int)]).size()
    assert {(task[0], group, start): count for task, group, start, _, count in figure.rows if count} == dict(
        expected
    )
    boxes = [box for box in ElementTree.fromstring(figure.svg).iter(f"{SVG}rect") if box.get("x")]
    heights = np.array([float(box.get("height")) for box in boxes[len(rich.groups) :]])
    counts = np.array([row[-1] for row in figure.rows])
    np.testing.assert_allclose(heights / heights.max(), counts / counts.max(), atol=1e-3)


def test_the_distance_between_tasks_is_equation_3(rich):
    wide = table(rich, "scores").pivot(index=["group", "id"], columns="task", values="score")
    expected = dict((wide.F - wide.V).abs().groupby("group").mean())
    figure = exhibit(rich, "tasks", "distances")
    assert {row.group: row.distance for row in figure.rows} == pytest.approx(expected)
    assert dict(table(rich, "distances").set_index("group").distance) == pytest.approx(expected)
    assert {f"{value:.2f}" for value in expected.values()} <= set(texts(figure.svg))


def test_the_instance_on_which_groups_really_differ_is_named(rich):
    name, task, higher, _, lower, _, _ = exhibit(rich, "groups", "differences").rows[0]
    assert (name, task, [higher, lower]) == (rich.disputed, "Face", rich.groups)
    faces = table(rich, "scores").query("task == 'F'").pivot(index="id", columns="group", values="score")
    assert exhibit(rich, "groups", "agreement").rows[0][4] == pytest.approx(faces.corr().iloc[0, 1])


def test_reliability_and_its_forecast_are_those_of_the_export(rich):
    exported = table(rich, "reliability").query("method == 'svm'")
    shown = [row[-2:] for row in exhibit(rich, "certainty", "reliability").rows]
    assert shown == list(zip(exported.reliability, exported.to_reach_90, strict=True))


def test_attribute_distributions_count_the_consensus(rich):
    shown = {value: count for _, _, value, count in exhibit(rich, "attributes", "attributes-face").rows}
    assert shown == dict(table(rich, "consensus").consensus.value_counts())


def test_prediction_has_the_papers_tables_and_figures(rich):
    within = exhibit(rich, "prediction", "within-mae")
    faces = {method: mae for group, method, mae, _ in within.rows if group == rich.groups[0]}
    assert within.header == ("Group", "Method", "F", "V")
    assert faces["DFAT"] < faces["The mean"]
    assert {row[:2] for row in exhibit(rich, "prediction", "across").rows} == {
        (*rich.groups,),
        (*rich.groups[::-1],),
    }
    for name in ("accuracy", "importance"):
        assert "smile" in texts(exhibit(rich, "prediction", name).svg)


def test_the_methods_give_the_studys_own_numbers(rich):
    text = " ".join(rich.findings["methods"].paragraphs)
    counted = sum(len(own) for rater, own in rich.given.items() if rater != rich.excluded)
    for phrase in (
        "30 instances, with 30 face pictures and 30 voice clips",
        "10 participants, of whom 1 was excluded",
        "“东方 <b>” (5) and “=west” (4)",
        f"{counted} rankings, with 4 to 5 raters for each instance",
        f"5 simulated annotators gave {len(table(rich, 'labels'))} labels",
        "levelled to equal loudness",
        # The fixture splits the instances only once.
        "In two-fold cross-validation, with",
    ):
        assert phrase in text


def test_the_methods_say_when_the_models_errors_lag_behind(tmp_path):
    study = make_study(4)
    rank(make_rater(study))
    export_study(study, tmp_path / "out", [])
    assert not findings_of(study, find_section("methods"), Choices()).pending
    Evaluation.objects.create(study=study, revision="earlier", steps_done=1, finished_at=timezone.now())
    assert findings_of(study, find_section("methods"), Choices()).pending


def test_figures_are_vector_files_with_labelled_axes_in_which_names_stay_text(rich):
    figures = {path.stem: texts(path.read_text("utf-8")) for path in (rich.folder / "figures").iterdir()}
    assert {"Score", "Instances (%)", *rich.groups} <= set(figures["histograms"])
    assert {"Batches", "Reliability"} <= set(figures["forecast"])
    assert {f"Score, {group}" for group in rich.groups} <= set(figures["scatter"])
    assert "=是" in figures["attributes-face"]


def test_the_report_stands_alone_and_no_text_leaves_its_figure(rich, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((rich.folder / "report.html").as_uri())
    assert len(asked) == 1
    assert page.locator("h1").inner_text() == "<script>alert(1)</script> 美"
    assert page.locator("script, .pending").count() == 0
    numbers = [re.match(r"Figure (\d+)", text)[1] for text in page.locator("figcaption").all_inner_texts()]
    assert numbers == [str(number + 1) for number in range(len(list((rich.folder / "figures").iterdir())))]
    outside = """[...document.querySelectorAll("svg text")].filter((text) => {
        const [inner, outer] = [text, text.closest("svg")].map((each) => each.getBoundingClientRect());
        return inner.left < outer.left || inner.right > outer.right || inner.top < outer.top
            || inner.bottom > outer.bottom;
    }).map((text) => text.textContent)"""
    assert page.evaluate(outside) == []
    assert Axe().run(page).response["violations"] == []


def test_histograms_and_intervals_follow_the_chosen_estimator(tmp_path):
    study, rng = make_study(12), np.random.default_rng(0)
    for _ in range(4):
        rank(make_rater(study), key=lambda instance: instance.pk + rng.normal(0, 3))
    export_study(study, tmp_path, ())
    scores = pd.read_csv(tmp_path / "scores.csv", dtype={"id": str}).set_index("id")
    shown = {
        each.name: each
        for section in ("scores", "certainty")
        for each in findings_of(study, find_section(section), Choices("thurstone")).exhibits
    }
    assert shown["summary"].rows[0][5] == pytest.approx(scores.thurstone.mean())
    assert "Thurstone" in shown["histograms"].caption
    ids, *bounds = zip(*((row[1], *row[4:]) for row in shown["intervals"].rows), strict=True)
    np.testing.assert_allclose(bounds, scores.loc[list(ids), ["thurstone_low", "thurstone_high"]].T)


def test_sets_that_were_never_compared_are_not_analysed_as_one_scale():
    study = make_study(5, batch_size=3, raters_per_instance=1)
    rank(make_rater(study), batches=2)
    rescore_study(study)
    findings = findings_of(study, find_section("scores"), Choices())
    assert sum(row[-1] for row in findings.exhibits[0].rows) == 3
    assert "leave out 2 scores" in findings.notes[0]


def test_more_groups_than_colours_get_further_figures():
    assert list(in_sets("a", "123456")) == [("a", "1234"), ("a-2", "56")]

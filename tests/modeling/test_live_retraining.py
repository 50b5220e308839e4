"""A real `likewise serve` on each deployment: labels go in over HTTP, and a worker makes a new model."""

import json

from tests.harness.client import Client
from tests.harness.site import Site
from tests.harness.studies import write_study_file
from tests.harness.waiting import wait_for
from tests.modeling.portraits import WEARS_GLASSES, draw_portraits

LABELLING = """
[[attributes]]
name = "eyewear"
modality = "face"
question = "Glasses?"
values = ["no", "yes"]
annotators = 1

[[labelling]]
"""


def label_all(port, code, answers):
    with Client(port) as client:
        joined = client.request("POST", f"/api/v1/join/{code}/", {"consent": True, "adult": True})
        client.headers["Authorization"] = f"Bearer {joined.json()['token']}"
        turn = client.request("POST", "/api/v1/asks/").json()
        while turn["asks"]:
            ask = turn["asks"][0]
            answer = {"value": answers[ask["key"]]}
            turn = client.request("PUT", f"/api/v1/asks/{ask['id']}/label/", answer).json()


def current_version(site):
    [(number, inputs, importance)] = site.query(
        "SELECT number, CAST(inputs AS TEXT), CAST(importance AS TEXT)"
        " FROM modeling_modelversion WHERE state = 'current'"
    )
    return {"number": number, "importance": json.loads(importance), **json.loads(inputs)}


def test_new_labels_reach_a_new_model_version_through_a_worker(deployment, tmp_path):
    draw_portraits(tmp_path)
    study_file = write_study_file(tmp_path, "live", "face")
    study_file.write_text(study_file.read_text() + LABELLING)
    scores = [f"{row},F,{3 + 5 * wears}\n" for row, wears in enumerate(WEARS_GLASSES)]
    (tmp_path / "scores.csv").write_text("id,task,score\n" + "".join(scores))
    with Site(tmp_path, **deployment) as site:
        labelling_link = site.run("create", study_file).stdout.splitlines()[-2]
        site.run("import", "scores", "live", "scores.csv")
        # Trained by the command, so that the worker need not rest before the next version.
        assert "eyewear" not in site.run("predict", "live", "--face", "new/yes.png").stdout
        assert (current_version(site)["number"], current_version(site)["labels"]) == (1, 0)

        site.serve()
        keys = site.query("SELECT key, name FROM annotation_instance")
        answers = {key: ("no", "yes")[WEARS_GLASSES[int(name)]] for key, name in keys}
        label_all(site.port, labelling_link.split("/")[-2], answers)
        wait_for(lambda: current_version(site)["labels"] == 12, "a model of all the labels", 300)

        version = current_version(site)
        assert version["number"] > 1
        assert version["importance"] == [["F", "eyewear", 1.0]]
        assert site.query("SELECT COUNT(*) FROM modeling_modelarrays") == [(1,)]

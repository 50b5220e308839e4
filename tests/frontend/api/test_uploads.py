import io
import zipfile

import pytest

from annotation.jobs.inline import run_pending
from annotation.readers import limits
from annotation.uploads.models import Upload
from tests import samples
from tests.factories import make_study
from tests.staff import logged, pages_of, signed_in


@pytest.fixture
def study(db):
    return make_study(0, groups=["east", "west"])


def jpeg(seed):
    data = io.BytesIO()
    samples.picture(seed).save(data, "JPEG")
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class Sender:
    def __init__(self, api, at):
        self.api, self.address = api, f"{at}uploads/{api.post(f'{at}uploads/', {}).json()['id']}/"

    def put(self, path, content):
        target = f"{self.address}files/"
        return self.api.put(
            target, content, content_type="application/octet-stream", query_params={"path": path}
        )

    def finish(self, files=(), **options):
        for path in files:
            assert self.put(path, files[path]).status_code == 204
        assert self.api.post(f"{self.address}import/", options).status_code == 202
        run_pending("upload")
        return self.api.get(self.address).json()


@pytest.fixture
def upload(api, at):
    return Sender(api, at)


def instances(study):
    return list(study.instances.order_by("name").values_list("name", "group__name"))


@pytest.mark.parametrize("pack", [dict, lambda files: {"All.ZIP": zipped(files)}], ids=["folder", "zip"])
@pytest.mark.parametrize(
    "files",
    [
        {
            "trip/west/007.JPG": jpeg(1),
            "trip/é 1.jpg": jpeg(2),
            "trip/.DS_Store": b"x",
            "__MACOSX/._a.jpg": b"x",
        },
        {
            "a.jpg": jpeg(1),
            "b.jpg": jpeg(2),
            "list.csv": "id;group;face\r\n007;west;a.jpg\r\né 1;;B.jpg".encode(),
        },
    ],
    ids=["by names", "by manifest"],
)
def test_a_folder_or_a_zip_becomes_instances(upload, study, files, pack):
    assert upload.finish(pack(files))["state"] == "done"
    assert instances(study) == [("007", "west"), ("é 1", None)]
    assert not Upload.objects.get().folder.exists()
    assert logged(study) == ["Started importing files"]
    assert upload.put("late.jpg", jpeg(3)).status_code == 409


def test_a_refused_file_of_a_zip_is_named_and_mended_alone(upload, study):
    refused = upload.finish({"all.zip": zipped({"face/1.jpg": jpeg(1), "face/11.jpg": b"damaged"})})
    (problem,) = refused["problems"]
    assert refused["state"] == "refused" and problem["file"].endswith("face/11.jpg") and not instances(study)
    assert upload.finish({problem["file"]: jpeg(2)})["state"] == "done"
    assert instances(study) == [("1", None), ("11", None)]


def test_the_rest_can_be_added_without_what_was_refused(upload, study, owner):
    upload.finish({"1.jpg": jpeg(1), "2.jpg": b"damaged"})
    client = signed_in(owner)
    client.post(f"{pages_of(study)}instances/uploads/{Upload.objects.get().pk}/", {"do": "skip"})
    run_pending("upload")
    assert "Left out: 2.jpg" in client.get(f"{pages_of(study)}instances/").text
    assert instances(study) == [("1", None)]


@pytest.mark.parametrize("files", [{}, {"a.zip": b"not a zip"}, {"notes.txt": b"x"}, {"a.zip": zipped({})}])
def test_an_upload_with_nothing_usable_says_so(upload, files):
    refused = upload.finish(files)
    assert refused["state"] == "refused" and refused["problems"][0]["text"]


@pytest.mark.parametrize("path", ["../1.jpg", "a/../../1.jpg", "a" * 300 + ".jpg", "1.jpg/2.jpg"])
def test_a_name_that_cannot_be_kept_inside_the_upload_is_refused(upload, path):
    upload.put("1.jpg", jpeg(1))
    assert upload.put(path, jpeg(2)).status_code == 400
    folder = Upload.objects.get().folder
    assert [file for file in folder.parents[2].rglob("*") if file.is_file()] == [folder / "1.jpg"]


def test_too_large_a_file_is_refused(upload, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBER_BYTES", 10)
    assert "the limit" in upload.put("1.jpg", jpeg(1)).json()["detail"]


def test_discarding_deletes_the_waiting_files(upload, api, django_capture_on_commit_callbacks):
    upload.put("1.jpg", jpeg(1))
    folder = Upload.objects.get().folder
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(upload.address).status_code == 204
    assert not folder.exists()


def test_erasing_an_instance_leaves_no_file_and_no_mention(
    upload, api, at, study, django_capture_on_commit_callbacks
):
    upload.finish({"Jane Doe.jpg": jpeg(1)})
    folder, (instance,) = Upload.objects.get().folder.parents[1], api.get(f"{at}instances/").json()["results"]
    assert api.get(instance["media"]["face"])["Content-Type"] == "image/jpeg"
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"{at}instances/{instance['key']}/").status_code == 204
    assert [file for file in folder.rglob("*") if file.is_file()] == []
    assert "Jane" not in api.get(f"{at}log/").text + api.get(f"{at}uploads/").text
    assert logged(study)[-1] == "Erased an instance"


def test_an_upload_waiting_to_be_mended_loses_its_copy_of_an_erased_instance(upload, api, at, study):
    upload.finish({"1.jpg": jpeg(1)})
    again = Sender(api, at)
    again.finish({"1.jpg": jpeg(1), "2.jpg": jpeg(2), "3.jpg": b"damaged"})
    api.delete(f"{at}instances/{study.instances.get().key}/")
    again.finish(skip_bad=True)
    assert instances(study) == [("2", None)]

"""A study from a new installation to its export, by clicking alone, with the real server and workers."""

import csv
import re
import zipfile

from playwright.sync_api import expect

from tests import samples
from tests.harness.site import Site
from tests.participants import card_keys, consent, like_button
from tests.staff import PASSWORD

QUESTION = "Who looks <b>kindest</b>?"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def become_the_first_administrator(page, site):
    page.goto(re.search(r"\S+/console/welcome/\S+", site.log.read_text())[0])
    page.get_by_label("E-mail address").fill("ada@example.org")
    page.get_by_label("New password").fill(PASSWORD)
    press(page, "Make the account")


def set_up_and_open(page, photos):
    follow(page, "New study")
    page.get_by_label("Title").fill("Kind faces")
    page.get_by_label("Question").fill(QUESTION)
    page.get_by_label("Rater groups").fill("eastern, western")
    page.get_by_label("The people shown are adults").check()
    press(page, "Create the study")
    page.get_by_label("Choose a folder").set_input_files(photos)
    press(page, "Remove photos/face/damaged.jpg")
    follow(page, "Next: open the study")
    press(page, "Open the study")
    return page.get_by_label("Link for participants").input_value()


def start_labelling(page):
    follow(page, "Attributes")
    follow(page, "New attribute")
    page.get_by_label("Name", exact=True).fill("mood")
    page.get_by_label("About").select_option("face")
    page.get_by_label("Question").fill("Which mood?")
    page.get_by_label("Values", exact=True).fill("calm\nglad")
    page.get_by_label("Annotators", exact=True).fill("1")
    press(page, "Save the attribute")
    follow(page, "Labelling")
    follow(page, "New labelling job")
    press(page, "Save the labelling job")
    return page.get_by_label("Link for annotators").input_value()


def rank(page, link, group, best_first):
    page.goto(link)
    consent(page, group)
    follow(page, "Start")
    expect(page.get_by_role("heading", name=QUESTION)).to_be_visible()
    order = best_first(card_keys(page))
    for key in order[:-1]:
        like_button(page, key).click()
    press(page, "Send this order")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    return order


def label(page, link):
    page.goto(link)
    consent(page)
    follow(page, "Start")
    for number in range(1, 5):
        expect(page.get_by_text(f"Question {number} of")).to_be_visible()
        page.get_by_role("button", name="glad").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()


def exclude_the_newest_rater(page):
    follow(page, "Raters")
    page.locator("tbody th a").first.click()
    page.get_by_label("Reason").fill("A test run")
    press(page, "Exclude")
    expect(page.get_by_role("link", name="Excluded (1)")).to_be_visible()


def export(page, target):
    follow(page, "Exports")
    press(page, "Make an export")
    with page.expect_download() as download:
        page.locator("#exports").get_by_role("link", name="Download").click()
    download.value.save_as(target)
    with zipfile.ZipFile(target) as archive:
        return {
            name.rpartition("/")[2]: list(csv.DictReader(archive.read(name).decode("utf-8-sig").splitlines()))
            for name in archive.namelist()
            if name.endswith(".csv")
        }


def test_an_administrator_runs_a_whole_study_by_clicking(new_page, tmp_path):
    photos = samples.write_media(tmp_path / "photos", "abcd")
    (photos / "face" / "damaged.jpg").write_bytes(b"not a picture")
    staff, participant = new_page(), new_page()
    with Site(tmp_path / "site") as site:
        become_the_first_administrator(staff, site.serve())
        link = set_up_and_open(staff, photos)
        eastern = rank(participant, link, "eastern", sorted)
        western = rank(new_page(), link, "western", lambda keys: eastern[::-1])
        rank(new_page(), link, "eastern", lambda keys: western)
        exclude_the_newest_rater(staff)
        label(participant, start_labelling(staff))
        follow(staff, "Scores")
        expect(staff.get_by_text("on 1 batch from 1 rater")).to_be_visible()
        tables = export(staff, tmp_path / "dataset.zip")
        follow(staff, "Audit log")
        for entry in (
            "Created the study",
            "Started importing files",
            "Excluded a rater",
            "Downloaded an export",
        ):
            expect(staff.get_by_text(entry).first).to_be_visible()

    key_of = {row["id"]: row["key"] for row in tables["instances.csv"]}
    best_first = sorted(tables["scores.csv"], key=lambda row: -float(row["score"]))
    assert sorted(key_of) == list("abcd")
    for group, order in (("eastern", eastern), ("western", western)):
        assert [key_of[row["id"]] for row in best_first if row["group"] == group] == order
    assert len(tables["rankings.csv"]) == 12
    assert [row["consensus"] for row in tables["consensus.csv"]] == ["glad"] * 4

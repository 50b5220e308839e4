"""Everything that a participant reads exists in every language."""

import ast
import gettext
import re
from html import unescape
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.template import engines
from django.templatetags.i18n import BlockTranslateNode, TranslateNode
from django.test import Client
from django.utils.html import strip_tags
from django.utils.translation import to_locale
from playwright.sync_api import expect

import frontend
from annotation import links, studies
from annotation.labelling import planning
from annotation.models import Ranking, Rater
from frontend.participant.forms import WITHHELD
from frontend.participant.visits import RATER_COOKIE
from tests.annotators import make_annotator
from tests.factories import make_study
from tests.participants import PHONE, card_keys, overflow, playable_study, violations

FRONTEND = Path(frontend.__file__).parent
CATALOGUES = [
    FRONTEND / "locale" / to_locale(code) / "LC_MESSAGES" / "django.po"
    for code, _ in settings.LANGUAGES
    if code != settings.LANGUAGE_CODE
]
AGREED = {"consent": "on", "adult": "on"}
CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9"}


def marked_in_python():
    for source in [*FRONTEND.rglob("*.py"), *(FRONTEND.parent / "annotation").rglob("*.py")]:
        for node in ast.walk(ast.parse(source.read_text("utf-8"))):
            match node:
                case ast.Call(
                    ast.Name("_" | "gettext") | ast.Attribute(attr="gettext"), [ast.Constant(text)]
                ):
                    yield text


def marked_in_templates():
    templates = FRONTEND / "templates"
    for source in [*templates.glob("*.html"), *(templates / "participant").rglob("*.html")]:
        nodes = engines["django"].from_string(source.read_text("utf-8")).template.nodelist
        yield from (node.filter_expression.var.literal for node in nodes.get_nodes_by_type(TranslateNode))
        for node in nodes.get_nodes_by_type(BlockTranslateNode):
            yield node.render_token_list(node.singular)[0]


def placeholders(text):
    return sorted(re.findall(r"%\(\w+\)s|\{\w+\}", text))


@pytest.mark.parametrize("source", CATALOGUES, ids=lambda source: source.parts[-3])
def test_each_string_has_a_compiled_translation_with_its_placeholders(source):
    written = {entry.msgid: entry.msgstr for entry in polib.pofile(source).translated_entries()}
    assert set(written) == {*marked_in_python(), *marked_in_templates()}
    with source.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert {text: compiled.gettext(text) for text in written} == written, "Run compilemessages."
    assert [text for text in written if placeholders(text) != placeholders(written[text])] == []


def english_in(response):
    page = re.sub(r"<(script|kbd)\b.*?</\1>", "", response.text, flags=re.DOTALL)
    labels = re.findall(r'(?:aria-label|alt|title|placeholder|data-copied)="([^"]*)"', page)
    text = re.sub(r"\{\w+\}|\b[a-z0-9]{14}\b", "", unescape(" ".join([strip_tags(page), *labels])))
    return set(re.findall(r"[A-Za-z]{2,}", text)) - {"English", "Prolific", "JavaScript", "Cookie", "Return"}


@pytest.mark.django_db
def test_no_page_has_a_word_that_was_never_marked_for_translation():
    study = make_study(4, ("face", "voice"), groups=["东", "西"], trial=True, batches_per_rater=2)
    link = links.create_link(study, kind="prolific", completion_code="1", screen_out_code="2")
    labelling = planning.job_link(planning.create_job(study))
    client, door = Client(headers=CHINESE), f"{link.path}?PROLIFIC_PID=1&SESSION_ID=1"
    pages = [client.get(url) for url in (door, link.path, "/join/none/", "/resume/none/", "/none/")]
    pages += [client.post(door, form) for form in ({}, {"decline": ""}, {"group": WITHHELD})]
    pages += [Client(headers=CHINESE, enforce_csrf_checks=True).post(door)]
    for entrance, path in ((door, link.path), (labelling.path, labelling.path)):
        pages += [client.post(entrance, AGREED | {"group": "东"}, follow=True)]
        token = client.cookies[RATER_COOKIE].value
        pages += [client.get(url) for url in (entrance, path + "work/", f"/resume/{token}/")]
        pages += [Client(headers=CHINESE).get(entrance)]
        for step in ("finish/", "withdraw/", "withdraw/"):
            pages += [client.post(path + step, {"token": token}, follow=True)]
    assert set().union(*map(english_in, pages)) == set()


@pytest.mark.django_db
def test_the_study_decides_then_the_participant_then_the_browser(client):
    study = make_study()
    path = studies.join_link(study).path
    assert "Before you begin" in client.get(path, headers={"Accept-Language": "fr"}).text
    assert "开始之前" in client.get(path, headers=CHINESE).text
    assert "Before you begin" in client.get(path + "?lang=en", headers=CHINESE).text
    assert "How it works" in client.post(path, AGREED, headers=CHINESE, follow=True).text
    studies.update_study(study, language="zh-hans")
    fixed = client.get(path + "instructions/?lang=en").text
    assert "操作说明" in fixed and "English" not in fixed


@pytest.mark.django_db
def test_default_attributes_are_asked_in_the_annotator_s_language_and_stored_by_name(client):
    rater = make_annotator(planning.create_job(make_study(1), attributes=["glasses"]))
    turn = client.post("/api/v1/asks/", headers=CHINESE | {"Authorization": f"Bearer {rater.token}"}).json()
    glasses = turn["attributes"]["glasses"]
    assert glasses["question"] == "这个人是否戴眼镜？"
    assert {value["name"]: value["text"] for value in glasses["values"]} == {"no": "否", "yes": "是"}


def test_somebody_switches_to_chinese_and_ranks_on_a_phone(new_page, live_server):
    page = new_page(**PHONE)
    page.goto(live_server.url + studies.join_link(playable_study(2)).path)
    page.get_by_role("link", name="简体中文").tap()
    page.get_by_label("同意参加").check()
    page.get_by_label("我已成年").check()
    page.get_by_role("button", name="同意并继续").tap()
    page.get_by_role("link", name="开始").tap()
    card_keys(page)
    expect(page.get_by_text("第 1 组，最多 1 组")).to_be_visible()
    assert overflow(page) == (0, 0) and violations(page) == []
    page.get_by_role("button", name="喜欢 B").tap()
    page.get_by_role("button", name="提交排序").tap()
    expect(page.get_by_role("heading", name="谢谢您")).to_be_visible()
    assert Ranking.objects.count() == 1 and "参与完全自愿" in Rater.objects.get().consent.text

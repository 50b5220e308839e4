"""The following batch, which loads while the rater ranks."""

import pytest
from playwright.sync_api import expect

from annotation import batches, erasing, studies
from annotation.models import Batch, Instance
from tests.factories import make_rater, make_study
from tests.participants import card_keys, playable_study, rank_as_shown, send, start, stored_orders


def start_with_a_head_start(page, live_server, study):
    """Ranks the first of several batches of three, and waits for the second's pictures to load."""
    errors = start(page, live_server.url, study)
    card_keys(page)
    assert Batch.objects.count() == 1
    page.evaluate("""() => {
        const decode = Image.prototype.decode;
        window.decoded = 0;
        Image.prototype.decode = function () { return decode.call(this).then(() => window.decoded++); };
    }""")
    first = rank_as_shown(page)
    while page.evaluate("decoded") < 3:
        page.wait_for_timeout(50)
    return first, errors


@pytest.mark.django_db
def test_it_is_the_batch_that_then_comes_within_blocks_and_the_cap():
    rater = make_rater(make_study(8, ("face", "voice"), batch_size=2, batches_per_rater=3))
    turn, tasks = batches.next_batch(rater), []
    while turn.batch:
        tasks.append(turn.batch.pool.task)
        following = batches.following_batch(rater, turn.batch.pk)
        if following.batch:
            batches.following_batch(rater, following.batch.pk)
        assert Batch.objects.filter(state="held").count() <= 2
        assert batches.next_batch(rater) == turn
        turn = batches.submit_ranking(rater, turn.batch.pk, turn.keys)
        assert turn == following
    assert sorted(tasks[:2]) == ["F", "V"] and tasks[2:] == ["FV"] and Batch.objects.count() == 3


def test_the_rater_goes_on_without_a_connection_and_loses_neither_answer(page, live_server):
    first, errors = start_with_a_head_start(page, live_server, playable_study(9, batch_size=3))
    page.context.set_offline(True)
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("There is no connection")
    expect(page.get_by_text("Batch 2 of")).to_be_visible()
    expect(page.get_by_role("button", name="Finish")).to_be_disabled()
    second = rank_as_shown(page)
    send(page)
    expect(page.get_by_role("button", name="Try again now")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("Batch 3 of")).to_be_visible()
    assert stored_orders() == [first, second] and errors == []


def test_a_reload_while_two_answers_wait_loses_no_click(page, live_server):
    first, _ = start_with_a_head_start(page, live_server, playable_study(9, batch_size=3))
    # Until the reload, and with no gap in which a retry could slip through.
    page.evaluate("() => { fetch = () => Promise.reject(new TypeError()); }")
    send(page)
    second = rank_as_shown(page)
    send(page)
    page.reload()
    send(page)
    expect(page.get_by_text("Batch 3 of")).to_be_visible()
    assert stored_orders() == [first, second]


def test_it_gives_way_to_what_staff_have_done_meanwhile(page, live_server):
    study = playable_study(6, batch_size=3)
    first, errors = start_with_a_head_start(page, live_server, study)
    erased, *kept = Instance.objects.exclude(key__in=first)
    erasing.erase_instance(erased)
    studies.set_status(study, "paused")
    send(page)
    expect(page.get_by_role("status")).to_contain_text("nothing for you just now")
    studies.set_status(study, "open")
    page.evaluate("dispatchEvent(new Event('online'))")
    assert set(card_keys(page)) == {instance.key for instance in kept} and errors == []

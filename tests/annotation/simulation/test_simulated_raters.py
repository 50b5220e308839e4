import pytest
from click.testing import CliRunner

from annotation import studies
from annotation.errors import Conflict, Refusal
from annotation.labelling.planning import create_job
from annotation.labelling.results import consensus
from annotation.models import Batch, Ranking
from annotation.progress import pool_progress
from annotation.simulation.raters import Crowd, simulate_raters
from likewise.commands.simulate import command
from tests.factories import make_study

pytestmark = pytest.mark.django_db


def by_name(name, modality, group):
    return int(name) * (-1 if group == "b" else 1)


def orders(study, **filters):
    name_of = dict(study.instances.values_list("pk", "name"))
    rankings = Ranking.objects.filter(batch__pool__study=study, **filters).order_by("pk")
    return [[int(name_of[pk]) for pk in ranking.order] for ranking in rankings]


def test_a_real_study_refuses_simulated_raters():
    study = make_study(5)
    with pytest.raises(Refusal, match="real study"):
        list(simulate_raters(study, Crowd(1)))
    assert not study.raters.exists()


def test_a_study_with_simulated_raters_can_never_become_real():
    study = make_study(5, trial=True)
    list(simulate_raters(study, Crowd(1)))
    with pytest.raises(Conflict):
        studies.update_study(study, trial=False)


def test_a_paused_study_says_so():
    study = make_study(5, trial=True)
    studies.set_status(study, "paused")
    with pytest.raises(Conflict, match="Open it first"):
        list(simulate_raters(study, Crowd(1)))


def test_raters_come_until_every_quota_is_met_even_under_a_cap():
    study = make_study(12, ("face", "voice"), trial=True, raters_per_instance=2, batches_per_rater=3)
    added = list(simulate_raters(study, Crowd()))
    assert all(progress.complete for progress in pool_progress(study))
    assert set(study.raters.values_list("pk", "source")) == {(rater.pk, "simulated") for rater in added}
    assert not Batch.objects.filter(state="held").exists()


def test_noiseless_raters_follow_their_own_group_and_careless_ones_do_not():
    study = make_study(10, trial=True, groups=("a", "b"))
    list(simulate_raters(study, Crowd(4, noise=0, careless=0.25, seed=1), by_name))
    assert orders(study, batch__pool__group__name="a").count(list(range(9, -1, -1))) == 3
    assert orders(study, batch__pool__group__name="b").count(list(range(10))) == 3


def test_a_seed_repeats_opinions_in_another_study_but_brings_new_people_to_the_same():
    first, second = make_study(10, trial=True), make_study(10, trial=True)
    for study in (first, first, second):
        list(simulate_raters(study, Crowd(1, seed=5)))
    assert orders(first)[0] == orders(second)[0] != orders(first)[1]


def test_the_command_reports_what_it_added_and_when_the_work_ran_out():
    study = make_study(10, trial=True, raters_per_instance=2)
    result = CliRunner().invoke(command, [study.slug, "--raters", "5", "--seed", "1"])
    assert result.stdout == "Simulated raters added: 2. Batches ranked: 2.\n"
    assert "fewer than you asked" in result.stderr
    assert "Nobody was added" in CliRunner().invoke(command, [study.slug]).stdout


@pytest.mark.parametrize("option", [("--noise", "nan"), ("--careless", "20"), ("--raters", "0")])
def test_the_command_names_a_bad_option(option):
    result = CliRunner().invoke(command, ["any", *option])
    assert result.exit_code == 2 and option[0] in result.stderr


def test_annotators_come_alone_and_agree_on_an_arbitrary_truth():
    study = make_study(3, ("voice",), trial=True)
    assert "no open labelling job" in str(
        CliRunner().invoke(command, [study.slug, "--annotators", "5"]).exception
    )
    create_job(study)
    result = CliRunner().invoke(command, [study.slug, "--annotators", "7", "--seed", "1"])
    assert result.stdout.startswith("Simulated annotators added") and not Ranking.objects.exists()
    assert len(consensus(study)["smoothness"]) == 3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import Refusal
from annotation.readers.rankings import read_rankings

NAMES = "# ALTERNATIVE NAME 1: 007\n# ALTERNATIVE NAME 2: Li: the elder, #2\n# ALTERNATIVE NAME 3: Zoë\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rankings")

    def read(text, name="r.csv"):
        (folder / name).write_bytes(text.encode())
        return read_rankings(folder / name)

    return read


def test_ranks_are_numbers_and_may_have_gaps(read):
    [batch] = read("batch,item,rank\n1,c,10\n1,a,1.0\n1,b,2\n")
    assert batch.items == ("a", "b", "c")


def test_batch_numbers_may_start_again_for_each_rater_and_task(read):
    rows = [f"1,{rater},{task},{item},{item}" for item in "12" for rater in "xy" for task in "FV"]
    batches = read("\n".join(["batch,rater,task,item,rank", *rows]))
    assert [(batch.rater, batch.task, batch.items) for batch in batches] == [
        (rater, task, ("1", "2")) for rater in "xy" for task in "FV"
    ]


def test_a_batch_is_not_split_by_the_case_of_its_group_or_by_no_break_spaces(read):
    rows = "1,Bo Li,east,F,a,1\n1,Bo Li,east,F,b,2\n1,Bo\u00a0Li,East,f,c,3\n1,Bo\u00a0Li,East,f,d,4\n"
    [batch] = read("batch,rater,group,task,item,rank\n" + rows)
    assert (batch.rater, batch.group, batch.task, batch.items) == ("Bo Li", "east", "F", tuple("abcd"))


def test_without_raters_each_batch_is_a_rater_of_its_own(read):
    first, second = read("batch,item,rank,excluded\n1,a,1,\n1,b,2,\n2,a,2,TRUE\n2,b,1,TRUE\n")
    assert first.rater != second.rater
    assert (first.excluded, second.excluded) == (False, True)


def test_every_ambiguity_is_reported_at_once_with_its_row(read):
    rows = "1,a,1,\n1,b,1,\n2,a,1,\n2,a,2,\n3,a,1,\n4,a,x,\n4,,2,\n5,a,1,1\n5,b,2,0\n"
    with pytest.raises(Refusal) as refused:
        read("batch,item,rank,excluded\n" + rows)
    expected = [
        "row 8: “item” is empty",
        "row 7: the rank “x” is not a number",
        "row 3: a tie at rank 1 in batch “1” (with row 2)",
        "row 5: “a” is in batch “2” twice (also in row 4)",
        "row 6: batch “3” has only this item",
        "row 9: only part of batch “5” is excluded",
    ]
    for start, problem in zip(expected, refused.value.problems, strict=True):
        assert problem.startswith(f"r.csv, {start}")


def test_preflib_gives_a_rater_for_each_voter_and_names_for_numbers(read):
    batches = read(f"\ufeff# NUMBER VOTERS: 7\n{NAMES}2: 3,1,2\r\n\n1: 2, 1\n4: 1\n", "r.SOI")
    assert [batch.items for batch in batches] == [
        *[("Zoë", "007", "Li: the elder, #2")] * 2,
        ("Li: the elder, #2", "007"),
    ]
    assert len({batch.rater for batch in batches}) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1: 1,{2,3}", "line 4: the order has a tie"),
        ("1: 1,2,1", "line 4: alternative 1 comes twice"),
        ("1: 1,4", "line 4: alternative 4 has no"),
        ("1,2,3", "line 4: expected a count and an order"),
        ("# ALTERNATIVE NAME 4: 007\n1: 1,4", "2 alternatives are named “007”"),
        ("# NUMBER VOTERS: 9\n1: 1,2", "states 9 voters but holds 1"),
        ("999999999999: 1,2", "past the limit"),
        ("", "holds no rankings"),
    ],
)
def test_a_faulty_preflib_file_is_refused(read, text, message):
    with pytest.raises(Refusal, match=message):
        read(NAMES + text, "r.soi")


orders = st.lists(st.lists(st.integers(1, 9), min_size=2, max_size=6, unique=True), min_size=1, max_size=6)


@settings(max_examples=50)
@given(orders=orders, random=st.randoms(use_true_random=False))
def test_the_same_orders_come_from_preflib_and_from_shuffled_rows(read, orders, random):
    expected = [tuple(f"0{item}" for item in order) for order in orders]
    rows = [
        f"{batch},{item},{rank}" for batch, order in enumerate(expected) for rank, item in enumerate(order, 1)
    ]
    random.shuffle(rows)
    names = [f"# ALTERNATIVE NAME {item}: 0{item}" for item in range(1, 10)]
    lines = [f"1: {','.join(map(str, order))}" for order in orders]
    assert [batch.items for batch in sorted(read("\n".join(["batch,item,rank", *rows])))] == expected
    assert [batch.items for batch in read("\n".join(names + lines), "r.soi")] == expected


@settings(max_examples=100)
@given(
    st.lists(
        st.text("123,: {}#²", max_size=8) | st.from_regex(r"[0-3]: [0-4](,[0-4]){0,3}", fullmatch=True),
        max_size=3,
    )
)
def test_any_preflib_lines_give_strict_orders_or_a_refusal(read, lines):
    try:
        batches = read(NAMES + "\n".join(lines), "r.soi")
    except Refusal as refusal:
        assert "r.soi" in str(refusal)
    else:
        assert all(len(set(batch.items)) == len(batch.items) > 1 for batch in batches)


@pytest.mark.parametrize(
    ("header", "meant"), [("Rater ID", "rater"), ("exclude", "excluded"), ("tasks", "task")]
)
def test_a_column_that_nearly_has_a_known_name_is_not_passed_over(tmp_path, header, meant):
    path = tmp_path / "rankings.csv"
    path.write_text(f"batch,item,rank,{header}\n1,a,1,1\n1,b,2,1\n")
    with pytest.raises(Refusal, match=f"may mean “{meant}”"):
        read_rankings(path)
    path.write_text("batch,item,rank,rater_age\n1,a,1,30\n1,b,2,30\n")
    assert read_rankings(path)[0].items == ("a", "b")

from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from exports.charts.bars import Bars, bars
from exports.charts.drawing import shortened, text_width
from exports.charts.panels import from_zero


@given(st.text(min_size=1, max_size=200))
def test_any_name_leaves_a_figure_well_formed_and_adds_no_element(name):
    plot = Bars(name, [name], {(name, name): 1.0})
    svg = bars([plot], [name, "other"], from_zero("Share", 1), columns=1).svg(name)
    tags = {each.tag.partition("}")[2] for each in ElementTree.fromstring(svg.encode()).iter()}
    assert tags == {"svg", "title", "rect", "line", "text"}


@given(st.text(max_size=80), st.floats(20, 300))
def test_text_is_cut_only_when_it_does_not_fit(text, room):
    shown = shortened(text, room)
    assert text_width(shown) <= room
    assert (shown == text) == (text_width(text) <= room)


@given(st.floats(1e-3, 1e9))
def test_an_axis_reaches_its_data_in_a_few_steps(highest):
    axis = from_zero("Size", highest)
    assert highest * (1 - 1e-8) <= axis.high == axis.ticks[-1] < 2 * highest
    assert 3 <= len(axis.ticks) <= 6

"""How the attributes' values are distributed (the paper's Figure 3), and how well annotators agreed."""

from collections.abc import Iterator

from annotation.labelling.models import Attribute, AttributeQuality
from annotation.tasks import MODALITIES
from exports.analyses.exhibits import Choices, Exhibit, Findings, in_sets
from exports.charts.bars import Bars, bars
from exports.charts.panels import Axis
from exports.moment import Moment

Measured = list[tuple[Attribute, AttributeQuality]]
_SHARE = Axis("Instances (%)", 0, 100, (0, 50, 100))
_UNGROUPED = "In no group"


def analyse(moment: Moment, choices: Choices) -> Findings:
    findings = Findings(pending=any(not quality or quality.pending for _, quality in moment.attributes))
    measured = labelled(moment)
    if not measured:
        findings.notes.append("No attribute has been labelled. Start a labelling job, or import labels.")
        return findings
    for modality in MODALITIES:
        findings.exhibits += _distributions(
            modality, [pair for pair in measured if pair[0].modality == modality]
        )
    findings.exhibits.append(_agreement(measured))
    return findings


def labelled(moment: Moment) -> Measured:
    return [
        (each, quality)
        for each, quality in moment.attributes
        if quality and (quality.labels or quality.distribution)
    ]


def _distributions(modality: str, measured: Measured) -> Iterator[Exhibit]:
    present = sorted({group for _, quality in measured for group in quality.distribution})
    for name, groups in in_sets(f"attributes-{modality}", present):
        plots, rows = [], []
        for attribute, quality in measured:
            names = [value.name for value in attribute.values.all()]
            tallies = {
                group: quality.distribution[group] for group in groups if group in quality.distribution
            }
            shares = {
                (value, group or _UNGROUPED): 100 * count / sum(tally.values())
                for group, tally in tallies.items()
                for value, count in tally.items()
            }
            if shares:
                plots.append(Bars(attribute.name, names, shares))
            rows += [
                (attribute.name, group, value, tallies[group].get(value, 0))
                for group in tallies
                for value in names
            ]
        caption = "The share of each value among the instances that have a consensus" + (
            ", by the instances' group." if len(present) > 1 else "."
        )
        drawing = bars(plots, [group or _UNGROUPED for group in groups], _SHARE, columns=3)
        header = ("Attribute", "Group", "Value", "Instances")
        yield Exhibit(name, f"Attributes of the {modality}", caption, header, rows, drawing)


def _agreement(measured: Measured) -> Exhibit:
    rows = [
        (
            *(attribute.name, attribute.modality, quality.labels, quality.cant_tell),
            *(sum(sum(tally.values()) for tally in quality.distribution.values()), quality.alpha),
        )
        for attribute, quality in measured
    ]
    header = ("Attribute", "Modality", "Labels", "“Can't tell”", "Instances decided", "α")
    caption = "α is Krippendorff's, ordinal for ordered attributes: 1 is full agreement and 0 is chance."
    return Exhibit("label-agreement", "Agreement between annotators", caption, header, rows)

"""The paragraphs put together."""

from exports.analyses.exhibits import Choices, Findings
from exports.analyses.methods import analysing, collecting
from exports.moment import Moment

_REFERENCES = (
    "Nguyen, T. V., Liu, S., Ni, B., Tan, J., Rui, Y. and Yan, S. (2012). Sense beauty via face, dressing,"
    " and/or voice. ACM Multimedia.",
    "Joachims, T. (2002). Optimizing search engines using clickthrough data. KDD.",
)


def analyse(moment: Moment, choices: Choices) -> Findings:
    errors_pending = bool(moment.evaluation and moment.evaluation.pending)
    findings = Findings(pending=moment.scores_pending or moment.certainty_pending or errors_pending)
    if not moment.scored:
        findings.notes.append("The methods are written once the study has scores.")
        return findings
    parts = (
        (*collecting.stimuli(moment), *collecting.raters(moment)),
        (*analysing.scoring(moment), *analysing.certainty(moment)),
        tuple(analysing.labels(moment)),
        tuple(analysing.models(moment)),
    )
    findings.paragraphs += filter(None, map(" ".join, parts))
    findings.references += _REFERENCES
    return findings

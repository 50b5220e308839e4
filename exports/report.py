"""All the analyses as one HTML file that needs nothing else to be read or printed."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from django.template.loader import render_to_string

from exports.analyses.exhibits import Choices, Exhibit, Findings
from exports.analyses.sections import SECTIONS, Section
from exports.metadata.codebook import describe
from exports.moment import Moment


@dataclass(frozen=True)
class Report:
    moment: Moment
    sections: list[tuple[Section, Findings]]

    @classmethod
    def of(cls, moment: Moment) -> "Report":
        methods_first = sorted(SECTIONS, key=lambda section: section.name != "methods")
        return cls(moment, [(section, section.analyse(moment, Choices())) for section in methods_first])

    def html(self) -> str:
        numbers: Counter[str] = Counter()

        def numbered(exhibit: Exhibit) -> tuple[str, Exhibit]:
            kind = "Figure" if exhibit.drawing else "Table"
            numbers[kind] += 1
            return f"{kind} {numbers[kind]}. ", exhibit

        context = {
            "study": self.moment.study,
            "description": describe(self.moment),
            "sections": [
                (section, found, list(map(numbered, found.exhibits)))
                for section, found in self.sections
                if not found.empty
            ],
            "left_out": [(section, found) for section, found in self.sections if found.empty],
        }
        return render_to_string("exports/report.html", context)

    def write(self, folder: Path) -> None:
        (folder / "report.html").write_text(self.html(), "utf-8")
        for _, findings in self.sections:
            for exhibit in findings.exhibits:
                if exhibit.drawing:
                    (folder / "figures").mkdir(exist_ok=True)
                    (folder / "figures" / f"{exhibit.name}.svg").write_text(exhibit.svg, "utf-8")

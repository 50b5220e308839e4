"""The export described in Croissant 1.0; see mlcommons.org/croissant."""

from collections.abc import Sequence
from typing import Any

from exports.columns import Column, Table
from exports.metadata.codebook import describe
from exports.moment import Moment

_TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
_TYPES = {
    "text": "sc:Text",
    "integer": "sc:Integer",
    "number": "sc:Float",
    "flag": "sc:Boolean",
    "time": "sc:DateTime",
}
_PARQUET = "application/x-parquet"


def croissant(moment: Moment, tables: Sequence[Table], sums: dict[str, str]) -> dict[str, Any]:
    """Records come from Parquet where there is any, since loaders guess a CSV file's types."""
    sources = {
        table.name: typed if (typed := f"parquet/{table.name}.parquet") in sums else f"{table.name}.csv"
        for table in tables
    }
    files = [
        {
            "@type": "cr:FileObject",
            "@id": path,
            "name": path,
            "contentUrl": path,
            "encodingFormat": "text/csv" if path.endswith(".csv") else _PARQUET,
            "sha256": sums[path],
        }
        for path in sources.values()
    ]
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": moment.study.slug,
        "description": f"{moment.study.name}. {describe(moment)}",
        "dateCreated": moment.study.created_at.date().isoformat(),
        "datePublished": moment.taken_at.date().isoformat(),
        "version": f"1.0.{sum(pool.revision for pool in moment.pools)}",
        "rai:personalSensitiveInformation": (
            "Raters appear under random pseudonyms, with the group that they declared."
        ),
        "distribution": files,
        "recordSet": [
            {
                "@type": "cr:RecordSet",
                "@id": table.name,
                "name": table.name,
                "description": table.meaning,
                "field": [_field(table, column, sources[table.name]) for column in table.columns],
            }
            for table in tables
        ],
    }


def _field(table: Table, column: Column, path: str) -> dict[str, Any]:
    # Not as `references`: loaders join on those, which fails where they take a CSV file's ids for numbers.
    listed = f" Listed in {column.refers_to}." if column.refers_to else ""
    return {
        "@type": "cr:Field",
        "@id": f"{table.name}/{column.name}",
        "name": column.name,
        "description": column.meaning + listed,
        "dataType": _TYPES[column.kind],
        "source": {"fileObject": {"@id": path}, "extract": {"column": column.name}},
    }

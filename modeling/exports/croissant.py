"""Croissant 1.0 metadata (MLCommons) for JSON Lines files."""

from typing import Any, NamedTuple

from modeling.exports import card
from modeling.exports.records import Column
from modeling.exports.release import Release

# The specification's context, whole: validators warn of any term that is missing from it.
_CROISSANT_TERMS = """
    citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes
    isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace
    samplingRate separator source subField transform
"""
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
} | {term: f"cr:{term}" for term in _CROISSANT_TERMS.split()}
_TYPES = {"text": "sc:Text", "number": "sc:Float", "boolean": "sc:Boolean"}


class Table(NamedTuple):
    name: str
    path: str
    sha256: str


def metadata(release: Release, topic: card.Topic, tables: list[Table]) -> dict[str, Any]:
    optional = {"license": release.licence_url, "creditText": release.credit}
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": topic.name,
        "description": f"{topic.summary} {card.origin_in_full(release)}",
        "version": f"{release.number}.0.0",
        "identifier": f"sha256:{release.digest}",
        "datePublished": release.frozen_on.isoformat(),
        **{key: value for key, value in optional.items() if value},
        "distribution": [_file(table) for table in tables],
        "recordSet": [_record_set(table, topic.columns) for table in tables],
    }


def _file(table: Table) -> dict[str, Any]:
    return {
        "@type": "cr:FileObject",
        "@id": table.path,
        "name": table.path,
        "contentUrl": table.path,
        "encodingFormat": "application/jsonlines",
        "sha256": table.sha256,
    }


def _record_set(table: Table, columns: list[Column]) -> dict[str, Any]:
    return {
        "@type": "cr:RecordSet",
        "@id": table.name,
        "name": table.name,
        "key": {"@id": f"{table.name}/id"},
        "field": [_field(table, column) for column in columns],
    }


def _field(table: Table, column: Column, parent: Column | None = None) -> dict[str, Any]:
    field: dict[str, Any] = {
        "@type": "cr:Field",
        "@id": "/".join([table.name, *([parent.name] if parent else []), column.name]),
        "name": column.name,
        "description": column.description,
        "repeated": column.is_list,
    }
    if column.fields:
        # mlcroissant cannot read a list within a list, so only the card describes one.
        inner = [_field(table, child, column) for child in column.fields if not child.is_list]
        return field | {"subField": inner}
    source = {"fileObject": {"@id": table.path}, "extract": {"column": (parent or column).name}}
    if parent:
        source["transform"] = {"jsonPath": column.name}
    return field | {"dataType": _TYPES[column.type], "source": source}

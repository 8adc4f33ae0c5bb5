"""GEO's studies: DataSets (plain and full), series matrices and series family files."""

import csv
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from gedinet.base.errors import InputError, listed
from gedinet.formats import limits
from gedinet.formats.files import InputFile, first_text
from gedinet.formats.studies.gene_columns import gene_names
from gedinet.formats.studies.matrix import Matrix, annotations_of
from gedinet.formats.studies.options import StudyOptions
from gedinet.formats.studies.platforms import probe_symbols
from gedinet.formats.studies.soft import Entity, entities
from gedinet.formats.tables.cells import cells_of, require_size
from gedinet.formats.tables.text_table import TextTable, read_table
from gedinet.names.titles import first_named

_SERIES_SEPARATOR = re.compile(r'^"?!series_\w+"?([\t,;])', re.IGNORECASE | re.MULTILINE)
_SAMPLE = re.compile(r"GSM\d+", re.IGNORECASE)
_DESCRIBING = {
    "sample_title": "title",
    "sample_source_name_ch1": "source name",
    "sample_source_name_ch2": "source name ch2",
    "sample_description": "description",
}
# A SuperSeries, and a series that analysed these samples again, hold the same samples.
_SERIES = ("series_geo_accession", "series_relation", "dataset_reference_series")
_NEXT_CHARACTERISTIC = re.compile(r";\s*(?=[^:;]{1,60}: )")

Descriptions = dict[str, dict[str, str]]
"""For each column, each sample's text."""


def read_geo(file: InputFile, options: StudyOptions) -> Matrix:
    separator = _separator(first_text(file))
    sections, family = [], {}
    for entity in entities(file, separator):
        if entity.kind == "sample" and entity.table:
            family[entity.name], entity.table = _sample_values(entity.table, options), None
            require_size(len(family[entity.name]), len(family), file.name)
        sections.append(entity)
    titles = (
        entity.first(f"{kind}_title") for entity in sections for kind in ("dataset", "series")
    )
    matrix = _of_sections(sections, family, separator, file, options)
    series = [entity.name for entity in sections if entity.kind in ("dataset", "series")]
    series += [text for entity in sections for key in _SERIES for text in entity.every(key)]
    return replace(matrix, description=next(filter(None, titles), "")[:500], series=tuple(series))


def _of_sections(
    sections: list[Entity],
    family: dict[str, pd.Series],
    separator: str,
    file: InputFile,
    options: StudyOptions,
) -> Matrix:
    if any(entity.kind == "sample" for entity in sections):
        return _family(sections, family, options, file.name)
    if any(entity.kind == "dataset" for entity in sections):
        return _dataset(sections, options, file.name)
    if any(entity.kind in ("platform", "annotation") for entity in sections):
        raise InputError(f"{file.name} describes a platform, not a study; give it to ‹platform›.")
    if file.url and not sections[-1].table and not _by_array(sections):
        return _with_ncbi_counts(sections[-1], separator, options, file.name)
    return _series_matrix(sections[-1], separator, options, file.name)


def series_samples(file: InputFile, start: str) -> pd.DataFrame:
    """What a series matrix says of its samples, to serve as the sample sheet of its counts."""
    *_, series = entities(file, _separator(start))
    samples, described = _series_samples(series, _separator(start), file.name)
    return _annotations(samples, described).rename_axis("geo_accession")


def _separator(start: str) -> str:
    found = _SERIES_SEPARATOR.search(start[:50_000])
    return found[1] if found else "\t"


def _dataset(sections: list[Entity], options: StudyOptions, name: str) -> Matrix:
    parts = [entity for entity in sections if entity.kind == "dataset"]
    dataset = Entity(attributes=[pair for part in parts for pair in part.attributes])
    table = next((part.table for part in parts if part.table), None)
    if not table:
        raise InputError(f"{name} has no table of values; download the DataSet's full SOFT file.")
    described: Descriptions = {}
    for subset in (entity for entity in sections if entity.kind == "subset"):
        column = _column(described, subset.first("subset_type") or "subset", name)
        for sample in _SAMPLE.findall(",".join(subset.every("subset_sample_id"))):
            _add(column, sample, subset.first("subset_description"))
    for key, text in dataset.attributes:
        if key.startswith("#gsm"):
            title = text.partition(": ")[2].partition("; src:")[0]
            _column(described, "title", name)[key[1:].upper()] = title.strip()
    is_sample = np.array([bool(_SAMPLE.match(title)) for title in table.header])
    matrix = _matrix(table, is_sample, described, options)
    return replace(matrix, platform=dataset.first("dataset_platform"), is_array=True)


def _series_matrix(series: Entity, separator: str, options: StudyOptions, name: str) -> Matrix:
    if not series.table:
        raise _no_values([series], name)

    header = series.table.header
    _, described = _series_samples(series, separator, name)
    matrix = _matrix(series.table, np.arange(len(header)) > 0, described, options)
    platform = next(iter(_cells(series.first("sample_platform_id"), separator, name)), "")
    return replace(
        matrix,
        platform=platform or series.first("series_platform_id"),
        is_array=_by_array([series]),
    )


def _with_ncbi_counts(series: Entity, separator: str, options: StudyOptions, name: str) -> Matrix:
    """NCBI counts the reads of many sequencing series itself, for all their platforms at once."""
    from gedinet.formats.catalogue import ncbi_counts

    samples, described = _series_samples(series, separator, name)
    path, url = ncbi_counts(series.first("series_geo_accession"))
    file = InputFile(path, url=url)
    table = read_table(file)
    matrix = _matrix(table, np.arange(len(table.header)) > 0, described, options)
    kept = matrix.annotations.index.isin(samples)
    if not kept.any():
        raise _no_values([series], name)
    note = f"The values are NCBI's counts of the series' reads, from {file.name}."
    if absent := [sample for sample in samples if sample not in table.header]:
        note += f" NCBI has none for {listed(absent)}."
    return replace(
        matrix,
        values=matrix.values[:, kept],
        annotations=matrix.annotations[kept],
        scale="counts",
        sources=(file.source("study"),),
        notes=(note,),
    )


def _series_samples(series: Entity, separator: str, name: str) -> tuple[list[str], Descriptions]:
    samples = series.table.header[1:] if series.table is not None else []
    for text in series.every("sample_geo_accession")[:1]:
        samples = _cells(text, separator, name)
    limits.require_at_most(len(samples), limits.SAMPLES, "samples", name)
    described: Descriptions = {}
    for key, text in series.attributes:
        if key in _DESCRIBING or key.startswith("sample_characteristics"):
            for sample, cell in zip(samples, _cells(text, separator, name), strict=False):
                _describe(described, sample, key, cell, name)
    return [sample for sample in samples if sample], described


def _cells(text: str, separator: str, name: str) -> list[str]:
    if separator == "\t":
        return [cell.strip('" ') for cell in text.split("\t")]
    try:
        return next(csv.reader([text], delimiter=separator), [])
    except csv.Error as error:
        raise InputError(f"{name} has a description that is too long to be one.") from error


def _family(
    sections: list[Entity], values: dict[str, pd.Series], options: StudyOptions, name: str
) -> Matrix:
    samples = [entity for entity in sections if entity.kind == "sample" and entity.name in values]
    if not samples:
        raise _no_values(sections, name)
    platforms = sorted({sample.first("sample_platform_id") for sample in samples})
    platform = platforms[0] if len(platforms) == 1 else options.platform.upper()
    if platform not in platforms:
        raise InputError(
            f"{name} holds samples of the platforms {listed(platforms)}; choose with ‹platform›."
        )
    samples = [sample for sample in samples if sample.first("sample_platform_id") == platform]
    described: Descriptions = {}
    for sample in samples:
        for key, text in sample.attributes:
            _describe(described, sample.name, key, text.strip(), name)
    columns = {sample.name: values[sample.name] for sample in samples}
    distinct = pd.unique(np.concatenate([column.index for column in columns.values()]))
    require_size(len(distinct), len(columns), name)
    symbols = probes = np.asarray(distinct, object)
    for entity in sections:
        if entity.kind == "platform" and entity.name == platform and entity.table:
            symbols = probe_symbols(entity.table, probes, options.gene_column)
    return Matrix(
        values=np.column_stack([column.reindex(probes) for column in columns.values()]),
        probes=probes,
        symbols=symbols,
        annotations=_annotations(columns, described),
        platform=platform,
        has_platform=symbols is not probes,
        is_array=_by_array([*samples, *(one for one in sections if one.kind == "series")]),
    )


def _sample_values(table: TextTable, options: StudyOptions) -> pd.Series:
    place = first_named(table.header, ["value"])
    if not place:
        raise InputError(f"A sample's table in {table.name} has no VALUE column.")
    cells = cells_of(table, options.decimal)
    cells.require_numbers(np.arange(len(table) + 1) > 0, np.arange(len(table.header)) == place)
    values = pd.Series(cells.numbers[1:, place].copy(), pd.Index(table.column(0), dtype=object))
    if not values.index.is_unique:
        raise InputError(f"A sample's table in {table.name} repeats a probe; download it again.")
    return values


def _matrix(
    table: TextTable, is_sample: np.ndarray, described: Descriptions, options: StudyOptions
) -> Matrix:
    samples = np.array(table.header, object)[is_sample]
    if not len(samples) or is_sample[0]:
        raise InputError(f"The table in {table.name} does not have ID_REF and then GSM columns.")
    limits.require_at_most(len(table.header) - len(samples), 200, "other columns", table.name)
    about = [(table.header[c], table.column(int(c))) for c in np.flatnonzero(~is_sample)]
    probes, symbols = gene_names(about, options, table.name)
    # A full DataSet's long descriptions follow the samples, and may lack their last tabs.
    cells = cells_of(table.first_columns(np.flatnonzero(is_sample)[-1] + 1), options.decimal)
    is_sample = is_sample[: cells.numbers.shape[1]]
    cells.require_numbers(np.arange(len(table) + 1) > 0, is_sample)
    first = int(np.argmax(is_sample))
    return Matrix(
        values=cells.numbers[1:, slice(first, None) if is_sample[first:].all() else is_sample],
        probes=probes,
        symbols=symbols,
        annotations=_annotations(samples, described),
    )


def _describe(described: Descriptions, sample: str, key: str, text: str, name: str) -> None:
    """A characteristic is known by its tag, whichever line it is on for this sample."""
    if key in _DESCRIBING:
        _add(_column(described, _DESCRIBING[key], name), sample, text)
    elif key.startswith("sample_characteristics"):
        channel = "" if key.endswith("ch1") else f" {key[-3:]}"
        for part in filter(None, _NEXT_CHARACTERISTIC.split(text)):
            tag, colon, value = part.partition(":")
            title = " ".join(tag.lower().split()) if colon else "characteristics"
            _add(
                _column(described, title + channel, name), sample, (value if colon else tag).strip()
            )


def _column(described: Descriptions, title: str, name: str) -> dict[str, str]:
    limits.require_at_most(len(described), limits.ANNOTATIONS, "sample characteristics", name)
    return described.setdefault(title, {})


def _add(column: dict[str, str], sample: str, text: str) -> None:
    earlier = column.get(sample, "")
    column[sample] = (
        f"{earlier}; {text}"[:1000]
        if earlier and text not in earlier.split("; ")
        else earlier or text
    )


def _annotations(samples: Iterable[str], described: Descriptions) -> pd.DataFrame:
    names = np.array(list(samples), object)
    columns = {
        title: np.array([column.get(sample, "") for sample in names], object)
        for title, column in described.items()
    }
    return annotations_of(names, columns)


def _by_array(sections: list[Entity]) -> bool:
    """A SuperSeries names the types of all its parts, so its samples' own type comes first."""
    samples, series = (
        " ".join(kind for entity in sections for kind in entity.every(key)).lower()
        for key in ("sample_type", "series_type")
    )
    return not re.search("sra|sage|mpss", samples) if samples else "sequencing" not in series


def _no_values(sections: list[Entity], name: str) -> InputError:
    files = [
        re.split("[/\\\\]", address.strip('" \t,;'))[-1]
        for entity in sections
        for address in entity.every("series_supplementary_file")
    ]
    which = f" ({listed(files)})" if files else ""
    return InputError(
        f"{name} describes its samples but holds no values, as is usual for sequencing; take the "
        f"counts from the series' supplementary file{which} and give this file to ‹labels›."
    )

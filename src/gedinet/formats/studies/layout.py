"""Find the genes, the samples and the values in a table that may be laid out in many ways."""

import re

import numpy as np

from gedinet.base.errors import InputError, listed
from gedinet.design.subjects import names_subjects, subjects_among
from gedinet.formats import column_names as known
from gedinet.formats import limits
from gedinet.formats.gene_dictionary import gene_share
from gedinet.formats.studies.beside import like_samples, off_scale, summaries
from gedinet.formats.studies.facts import facts_among
from gedinet.formats.studies.gene_columns import counts_rows, gene_names
from gedinet.formats.studies.matrix import Matrix, annotations_of
from gedinet.formats.studies.options import StudyOptions
from gedinet.formats.studies.orientation import with_genes_in_rows
from gedinet.formats.studies.sample_sheet import SampleSheet
from gedinet.formats.tables.cells import Cells
from gedinet.names.symbols import identifier_share
from gedinet.names.titles import first_named, label_key, name_key, name_keys
from gedinet.prepare.numbers import is_number

_NUMBERED_LABEL = re.compile(r"(pos|neg)(\.\d+| \(#\d+\))?", re.IGNORECASE)
# A line describes genes or samples if it has this many words for each number.
_MOSTLY = 4
_NO_SAMPLE = re.compile(
    r"detection(p|pval|pvalue)?\d*$|^(gene|transcript|tx|cds|exon(ic)?|chr(om)?|seq|feature|eff)+"
    r"(start|end|stop|length|len|width|size|strand|gc(content)?)(pos(ition)?|bp|kb)?$"
)


def matrix_of(cells: Cells, options: StudyOptions, sheet: SampleSheet | None) -> Matrix:
    if min(cells.numbers.shape) < 2 or np.isnan(cells.numbers).all():
        raise InputError(
            f"{cells.name} holds no table of numbers (it starts {listed(cells.row(0), 3)}); give "
            "expression values, with a name for each gene and sample."
        )
    _require_header(cells)
    turned, notes = with_genes_in_rows(cells, options, sheet)
    if turned is cells:
        turned = _with_gene_names_first(cells)
    elif not _first_column_describes(cells, options, sheet):
        turned = turned.under_blank_header()
    return _by_rows(turned, options, sheet, notes)


def _require_header(cells: Cells) -> None:
    header = cells.row(0)
    has_fractions = sum("." in cell for cell in header) > len(header) / 2
    has_title = name_key(header[0]) in ("", *known.ABOUT_GENES, *known.SAMPLE)
    is_gene = (
        gene_share(header[:1]) or identifier_share(header[:1]) or (has_fractions and not has_title)
    )
    if is_gene and all(map(is_number, header[1:])):
        raise InputError(
            f"The first row of {cells.name} holds values ({listed(header, 3)}); add a header "
            "that names the samples or, in a table of statistics, the fold change and the p-value."
        )
    is_shifted = not header[0] and name_key(header[1]) in known.SYMBOL + known.PROBE
    if is_shifted and cells.words[1:, 0].mean() > 0.5 > np.isnan(cells.numbers[1:, 1]).mean():
        raise InputError(
            f"The header of {cells.name} seems to lack a name, as '{header[1]}' stands above "
            "numbers; give every column its name."
        )


def _by_rows(
    cells: Cells, options: StudyOptions, sheet: SampleSheet | None, notes: list[str]
) -> Matrix:
    """Read a table that has a row for each gene."""
    is_gene, is_sample = _divide(cells, options, sheet)
    if not is_gene.any() or not is_sample.any():
        raise InputError(f"{cells.name} has no values for genes; check its layout and numbers.")
    limits.require_at_most(
        is_sample.sum() - limits.ANNOTATIONS, limits.SAMPLES, "samples", cells.name
    )
    limits.require_at_most(is_gene.sum(), limits.FEATURES, "genes or probes", cells.name)
    rows = [cells.row(int(row)) for row in np.flatnonzero(~is_gene)]
    naming = _naming_row([(_title(row[~is_sample]), row[is_sample]) for row in rows], sheet)
    header = np.where(rows[naming or 0] == "", rows[0], rows[naming or 0])
    if naming is not None:
        labels = [row for place, row in enumerate(rows) if place != naming]
        is_sample = _true_samples(cells, is_gene, is_sample, rows[naming], labels, sheet)
    others = np.flatnonzero(~is_sample)
    # Of a table's many columns of measures, only the first could name the genes.
    named = others[(others < 3) | cells.words[:, others][is_gene].any(axis=0) | (len(others) < 20)]
    about_genes = [(header[c], cells.column(int(c))[is_gene]) for c in named[: limits.ANNOTATIONS]]
    probes, symbols = gene_names(about_genes, options, cells.name)
    places = np.flatnonzero(is_gene)
    facts = facts_among(probes, symbols, lambda some: cells.numbers[places[some]][:, is_sample])
    limits.require_at_most(facts.sum(), limits.ANNOTATIONS, "facts about samples", cells.name)
    titled = [(_title(row[~is_sample]), row[is_sample]) for row in rows]
    for title, row in zip(probes[facts], places[facts], strict=True):
        titled.append((title, cells.row(int(row))[is_sample]))
    is_gene[is_gene] = ~facts
    cells.require_numbers(is_gene, is_sample)
    samples = np.array([f"sample {n + 1}" for n in range(is_sample.sum())], object)
    samples = samples if naming is None else titled.pop(naming)[1]
    columns = _annotations(titled)
    if not np.isnan(cells.numbers[1:][~is_gene[1:]][:, is_sample]).all() and columns:
        shown = listed(sorted(columns, key=lambda title: title not in probes[facts]), 20)
        notes = [*notes, f"These were read as facts about the samples, not as genes: {shown}."]
    if not np.isnan(cells.numbers[:, others[others > 0]]).all():
        titles = listed(header[others[1:]], 12)
        notes = [*notes, f"These are not samples, and were set aside: {titles}."]
    return Matrix(
        values=cells.numbers[_span(is_gene)][:, _span(is_sample)],
        probes=probes[~facts],
        symbols=symbols[~facts],
        annotations=annotations_of(samples, columns),
        has_names=naming is not None,
        notes=tuple(notes),
    )


def _span(mask: np.ndarray) -> slice | np.ndarray:
    """A slice where one will do, as it copies no values."""
    places = np.flatnonzero(mask)
    is_run = len(places) and places[-1] - places[0] < len(places)
    return slice(places[0], places[-1] + 1) if is_run else mask


def _true_samples(
    cells: Cells,
    is_gene: np.ndarray,
    numeric: np.ndarray,
    names: np.ndarray,
    labels: list[np.ndarray],
    sheet: SampleSheet | None,
) -> np.ndarray:
    """Of the columns of numbers, those that the sheet or the table's own labels make samples."""
    names, labels = names[numeric], [row[numeric] for row in labels]
    vouched = np.any([np.zeros(len(names), bool), *(row != "" for row in labels)], axis=0)
    in_sheet = np.zeros(len(names), bool)
    if sheet is not None:
        in_sheet = sheet.match(names, labels[0] if labels else None).rows >= 0
    kept = like_samples(names, vouched | in_sheet) | (names == "")
    classes = next((row for row in labels if 2 <= len(set(row[kept])) <= kept.sum() / 2), names)
    some = np.flatnonzero(is_gene)[:: is_gene.sum() // 300 + 1]
    values = cells.numbers[some][:, numeric]
    kept &= vouched | in_sheet | ~off_scale(values, names)
    kept[kept] = in_sheet[kept] | ~summaries(values[:, kept], names[kept], classes[kept])
    is_sample = numeric.copy()
    is_sample[numeric] = kept
    return is_sample


def _asked(options: StudyOptions) -> set[str]:
    """The keys of the columns that the user named for the design."""
    names = (
        options.class_column,
        options.subject_column,
        options.batch_column,
        options.trait,
        options.time,
        options.event.partition("=")[0],
    )
    return {*map(name_key, (*names, *options.covariates.split(",")))} - {"", "none"}


def _divide(
    cells: Cells, options: StudyOptions, sheet: SampleSheet | None
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows and the columns that may hold values."""
    filled = ~np.isnan(cells.numbers)
    filled[0] = filled[:, 0] = False
    names, titles = cells.column(0), known.ABOUT_SAMPLES | _asked(options)
    described = np.array([key in titles for key in name_keys(names)]) | subjects_among(names)
    described[0] = True
    counted = filled.any(axis=1) & ~described
    is_sample = _MOSTLY * filled[counted].sum(axis=0) > cells.words[counted].sum(axis=0)
    about_genes = known.ABOUT_GENES | ({name_key(options.gene_column)} - {""})
    header = name_keys(cells.row(0))
    may_be_sample = np.array([k not in about_genes and not _NO_SAMPLE.search(k) for k in header])
    may_be_sample |= _have_a_class(
        cells, is_sample & ~may_be_sample, is_sample & may_be_sample, sheet
    )
    is_sample &= may_be_sample
    words, numbers = ((marks & is_sample).sum(axis=1) for marks in (cells.words, filled))
    # A row that has some numbers, or a gene's name among the genes, is a gene with a slip in it.
    wordy = (words > 0) & (words >= _MOSTLY * numbers)
    measured = np.flatnonzero(counted & ~wordy)
    inner = np.flatnonzero(wordy)
    inner = inner[(inner > measured.min(initial=len(names))) & (inner < measured.max(initial=0))]
    wordy[inner[:200]] = [not gene_share([title]) for title in names[inner[:200]]]
    about_samples = described | wordy
    if about_samples.sum() > limits.ANNOTATIONS:
        cells.require_numbers(~described, is_sample)
    # Named columns with nothing but missing values are samples, dropped later with a note.
    is_empty = ~(filled | cells.words)[~about_samples].any(axis=0) & np.array(
        list(map(bool, header))
    )
    is_empty[0] = False
    return ~about_samples, is_sample | (is_empty & may_be_sample)


def _have_a_class(
    cells: Cells, doubted: np.ndarray, samples: np.ndarray, sheet: SampleSheet | None
) -> np.ndarray:
    """A patient's initials may be GC or SD; the sheet, or a class like the others', shows it."""
    found = np.zeros(len(doubted), bool)
    if not doubted.any():
        return found
    if sheet is not None:
        found[doubted] = [sheet.lists(name) for name in cells.row(0)[doubted]]
    if (place := first_named(cells.column(0)[:20], ["class"])) is not None:
        labels = cells.row(place)
        found[doubted] |= [label in set(labels[samples]) - {""} for label in labels[doubted]]
    return found


def _first_column_describes(cells: Cells, options: StudyOptions, sheet: SampleSheet | None) -> bool:
    """With samples in rows, the first column may be a gene like the others."""
    column = cells.column(0)
    key = name_key(column[0])
    titles = {*known.ABOUT_SAMPLES, *known.UNSPECIFIC}
    if (
        key in titles | _asked(options)
        or names_subjects(column[0])
        or cells.words[1:, 0].mean() > 0.5
    ):
        return True
    if sheet is not None and sheet.share_known(column[1:]) > 0.9:
        return True
    # Distinct whole numbers beside fractions are ids.
    are_ids = len(set(column)) == len(column) and all(map(str.isdecimal, column[1:]))
    beside = cells.numbers[1:, 1:200]
    return are_ids and not gene_share(column[:1]) and (beside % 1 > 0).mean() > 0.5


def _with_gene_names_first(cells: Cells) -> Cells:
    """With genes in rows, their names may come after some of the samples."""
    titles = [name_key(title) for title in cells.row(0)]
    numbers = cells.numbers[1:]
    if titles[0] in (*known.ABOUT_GENES, *known.UNSPECIFIC) or np.isnan(numbers[:, 0]).mean() > 0.5:
        return cells
    first = first_named(titles, known.SYMBOL + known.GENE_ID + known.PROBE)
    wordy = np.flatnonzero(cells.words[1:].mean(axis=0) > 0.5)
    first = int(wordy[0]) if first is None and len(wordy) else first
    has_fractions = (numbers[np.isfinite(numbers[:, 0]), 0] % 1 > 0).mean() > 0.5
    if first is not None and (first > 1 or has_fractions):
        return cells.with_first_column(first)
    if has_fractions:
        raise InputError(f"{cells.name} does not name its genes; add a column of gene symbols.")
    return cells


def _title(cells: np.ndarray) -> str:
    return next((cell for cell in cells if cell), "")


def _naming_row(rows: list[tuple[str, np.ndarray]], sheet: SampleSheet | None) -> int | None:
    """Which of the rows about samples names them, if one does."""

    def merit(place: int) -> tuple[float, ...]:
        title, cells = rows[place]
        in_sheet = sheet.share_known(cells) if sheet else 0
        is_counter = counts_rows(title, cells)
        return not is_counter, in_sheet > 0.5, name_key(title) in known.SAMPLE, -place

    def may_name(title: str, cells: np.ndarray) -> bool:
        key = name_key(title)
        if key in known.SAMPLE:
            return True
        is_labels = all(map(_NUMBERED_LABEL.fullmatch, cells)) or cells[0].startswith("Row")
        is_other = key in known.ABOUT_SAMPLES and key not in known.UNSPECIFIC
        return not is_labels and not is_other and len(set(cells)) > len(cells) / 2

    candidates = [place for place, row in enumerate(rows) if may_name(*row)]
    distinct = [place for place in candidates if len(set(rows[place][1])) == len(rows[place][1])]
    if distinct or not candidates:
        return max(distinct, key=merit, default=None)
    place = max(candidates, key=merit)
    # Repeated names are refused later, unless they are those of subjects.
    return None if names_subjects(rows[place][0]) else place


def _annotations(rows: list[tuple[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """A row of labels that has no title of its own is the class."""
    columns: dict[str, np.ndarray] = {}
    has_class = any(name_key(title) == "class" for title, _ in rows)
    for title, cells in rows:
        if not any(cells) or counts_rows(title, cells):
            continue
        if all(map(_NUMBERED_LABEL.fullmatch, cells)):
            cells = np.array([cell[:3] for cell in cells], object)
        untitled = name_key(title) in ("", *known.SYMBOL, *known.GENE_ID, *known.PROBE)
        if untitled and not has_class and 2 <= len(set(cells)) <= len(cells) / 2:
            title, has_class = "class", True
        if title in columns and list(map(label_key, columns[title])) == list(map(label_key, cells)):
            continue
        columns[f"{title} ({len(columns) + 1})" if title in columns else title] = cells
    return columns

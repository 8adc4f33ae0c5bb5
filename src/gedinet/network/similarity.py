"""Resnik similarity of diseases, from their phenotype terms (Resnik 1995)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gedinet.network.corpus import Corpus


class Similarity:
    """Rows of the matrix of all pairs, made on demand so that it is never held whole.

    All measures start from the best match of each term in each disease. That is the content of
    some ancestor, so it is stored as a two-byte level: a place among the distinct contents.
    """

    def __init__(self, corpus: Corpus, measure: str) -> None:
        self._measure = measure
        self._content, level = np.unique(np.append(0.0, corpus.content), return_inverse=True)
        self._own = corpus.most_informative(corpus.implied)
        holders = corpus.implied.tocsc()
        used = np.flatnonzero(np.diff(holders.indptr))
        row_of = np.full(len(corpus.content), -1)
        row_of[used] = np.arange(len(used))
        self._levels = np.zeros((len(used), len(corpus.entities)), np.uint16)
        for term, row in zip(used, self._levels, strict=True):
            for parent in corpus.ontology.parents[term]:
                np.maximum(row, self._levels[row_of[parent]], out=row)
            row[holders.indices[holders.indptr[term] : holders.indptr[term + 1]]] = level[term + 1]
        self._direct = corpus.direct[:, used]
        self._direct.sort_indices()

    def rows(self, start: int, stop: int) -> np.ndarray:
        """The similarity of the diseases ``start:stop`` to every disease."""
        block = self._direct[start:stop]
        if self._measure == "best_match":
            return self._best_match(block, start)
        terms = np.split(block.indices, block.indptr[1:-1])
        best = self._content[np.array([self._levels[own].max(axis=0) for own in terms])]
        if self._measure == "max":
            return best
        return normalised(best, self._own[start:stop, None], self._own)

    def _best_match(self, block: sparse.csr_array, start: int) -> np.ndarray:
        from gedinet.network.kernels import sum_matches

        sizes, stop = np.diff(self._direct.indptr), start + block.shape[0]
        forth = np.zeros((block.shape[0], len(sizes)))
        ends, terms = block.indptr.astype(np.int64), block.indices.astype(np.int64)
        sum_matches(ends, terms, self._levels, self._content, forth)
        back = self._direct @ self._content.take(self._levels[:, start:stop])
        forth /= 2 * sizes[start:stop, None]
        back /= 2 * sizes[:, None]
        forth += back.T
        return forth


def similarity_to_terms(corpus: Corpus, terms: Sequence[int], measure: str) -> np.ndarray:
    """The similarity of every disease to a list of terms, which is not added to the corpus."""
    above = corpus.ancestors[np.unique(terms)]
    forth = np.array([_best_shared(corpus, corpus.implied, row) for row in above.toarray()])
    if measure == "best_match":
        best = _best_shared(corpus, corpus.ancestors, above.toarray().any(axis=0))
        return (forth.mean(axis=0) + corpus.direct @ best / np.diff(corpus.direct.indptr)) / 2
    if measure == "max":
        return forth.max(axis=0)
    own = corpus.most_informative(above).max()
    return normalised(forth.max(axis=0), own, corpus.most_informative(corpus.implied))


def normalised(shared: np.ndarray, own: np.ndarray | float, other: np.ndarray) -> np.ndarray:
    """The shared maximum over the mean of the two own maxima; 0 for 0/0."""
    total = own + other
    return 2 * shared / np.where(total > 0, total, 1)


def _best_shared(corpus: Corpus, rows: sparse.csr_array, marked: np.ndarray) -> np.ndarray:
    shared = sparse.csr_array((marked[rows.indices], rows.indices, rows.indptr), copy=True)
    shared.eliminate_zeros()
    return corpus.most_informative(shared)

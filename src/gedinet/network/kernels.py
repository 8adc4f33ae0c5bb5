"""The two compiled loops. Imported late: loading numba takes longer than a whole query."""

import numpy as np

from gedinet.forest.compiled import kernel


@kernel
def step(
    ends: np.ndarray, senders: np.ndarray, shares: np.ndarray, current: np.ndarray, out: np.ndarray
) -> None:
    """``out = matrix @ current`` for a CSR matrix, four entries to a pass over the row."""
    width = current.shape[1]
    for node in range(len(out)):
        entry, end = np.int64(ends[node]), np.int64(ends[node + 1])
        for k in range(width):
            out[node, k] = 0.0
        while entry + 4 <= end:
            a, b, c, d = senders[entry], senders[entry + 1], senders[entry + 2], senders[entry + 3]
            u, v, w, x = shares[entry], shares[entry + 1], shares[entry + 2], shares[entry + 3]
            for k in range(width):
                out[node, k] += (u * current[a, k] + v * current[b, k]) + (
                    w * current[c, k] + x * current[d, k]
                )
            entry += 4
        while entry < end:
            a, u = senders[entry], shares[entry]
            for k in range(width):
                out[node, k] += u * current[a, k]
            entry += 1


@kernel
def sum_matches(
    ends: np.ndarray, terms: np.ndarray, levels: np.ndarray, content: np.ndarray, out: np.ndarray
) -> None:
    """Add ``content[levels[term]]`` to row i of ``out`` for each term of CSR row i."""
    for row in range(len(out)):
        for entry in range(ends[row], ends[row + 1]):
            matches = levels[terms[entry]]
            for other in range(len(matches)):
                out[row, other] += content[matches[other]]

"""The compiled loops. Imported late, so that bad input is refused before numba loads."""

import numpy as np

from gedinet.forest.compiled import kernel


@kernel
def iterate(
    ends: np.ndarray,
    senders: np.ndarray,
    shares: np.ndarray,
    start: np.ndarray,
    restart: float,
    tolerance: float,
    most_steps: int,
) -> np.ndarray:
    """One walk, until its L1 change is under the tolerance. The rows come in fours."""
    now, after = start.copy(), np.empty_like(start)
    for _ in range(most_steps):
        change = 0.0
        for group in range(len(ends) - 1):
            n = np.uint64(4 * group)
            m, o, p = n + np.uint64(1), n + np.uint64(2), n + np.uint64(3)
            a, b = restart * start[n], restart * start[m]
            c, d = restart * start[o], restart * start[p]
            for entry in range(ends[group], ends[group + 1]):
                a += shares[entry, 0] * now[senders[entry, 0]]
                b += shares[entry, 1] * now[senders[entry, 1]]
                c += shares[entry, 2] * now[senders[entry, 2]]
                d += shares[entry, 3] * now[senders[entry, 3]]
            after[n], after[m], after[o], after[p] = a, b, c, d
            change += abs(a - now[n]) + abs(b - now[m]) + (abs(c - now[o]) + abs(d - now[p]))
        now, after = after, now
        if change < tolerance:
            break
    return now


@kernel
def sweep(rows: tuple, extras: tuple, holds: tuple, held: np.ndarray, values: np.ndarray) -> float:
    """Update nodes × walks in place, node by node; return the largest L1 change of a walk.

    ``rows`` is a CSR matrix. ``extras`` adds shares of ``held`` values to single walks, and
    ``holds`` moves a node's value in one walk into ``held``.
    """
    ends, senders, shares = rows
    extra_ends, extra_walks, extra_slots, extra_shares = extras
    hold_ends, hold_walks, hold_slots = holds
    width = values.shape[1]
    total, change = np.zeros(width), np.zeros(width)
    for node in range(len(values)):
        entry, end = ends[node], ends[node + 1]
        while entry + 4 <= end:
            a, b, c, d = senders[entry], senders[entry + 1], senders[entry + 2], senders[entry + 3]
            u, v, w, x = shares[entry], shares[entry + 1], shares[entry + 2], shares[entry + 3]
            for k in range(width):
                total[k] += (u * values[a, k] + v * values[b, k]) + (
                    w * values[c, k] + x * values[d, k]
                )
            entry += 4
        while entry < end:
            a, u = senders[entry], shares[entry]
            for k in range(width):
                total[k] += u * values[a, k]
            entry += 1
        for extra in range(extra_ends[node], extra_ends[node + 1]):
            total[extra_walks[extra]] += extra_shares[extra] * held[extra_slots[extra]]
        for hold in range(hold_ends[node], hold_ends[node + 1]):
            walk, slot = hold_walks[hold], hold_slots[hold]
            change[walk] += total[walk] - held[slot]
            held[slot], total[walk] = total[walk], 0.0
        for k in range(width):
            change[k] += total[k] - values[node, k]  # from 0, values only grow
            values[node, k], total[k] = total[k], 0.0
    largest = 0.0
    for k in range(width):
        largest = max(largest, change[k])
    return largest


@kernel
def sum_matches(
    ends: np.ndarray, terms: np.ndarray, levels: np.ndarray, content: np.ndarray, out: np.ndarray
) -> None:
    """Add ``content[levels[term]]`` to row i of ``out`` for each term of CSR row i."""
    for row in range(len(out)):
        entry, end, sums = ends[row], ends[row + 1], out[row]
        while entry + 4 <= end:
            a, b = levels[terms[entry]], levels[terms[entry + 1]]
            c, d = levels[terms[entry + 2]], levels[terms[entry + 3]]
            for k in range(len(sums)):
                sums[k] = sums[k] + content[a[k]] + content[b[k]] + content[c[k]] + content[d[k]]
            entry += 4
        for term in terms[entry:end]:
            a = levels[term]
            for k in range(len(sums)):
                sums[k] += content[a[k]]

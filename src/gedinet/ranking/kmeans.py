"""k-means that estimates k the way H2O's ``estimate_k`` does, as GediNETPro uses it."""

import numpy as np
from scipy.cluster import vq
from threadpoolctl import threadpool_limits

_CONVERGED = 1e-4


def cluster(points: np.ndarray, *, k: int, max_k: int) -> np.ndarray:
    """Label each row. With ``k`` 0, split clusters for as long as that pays, up to ``max_k``.

    There is no random start: each step splits the cluster and column of widest range at the
    cluster's centre, then runs Lloyd's steps.
    """
    rows, columns = points.shape
    worthwhile = min(0.8, 0.02 + 10 / rows + 2.5 / columns**2)
    labels, error = np.zeros(rows, np.int64), ((points - points.mean(axis=0)) ** 2).sum()
    with threadpool_limits(1):  # the same sums on any number of cores
        for _ in range((k or max_k) - 1):
            centres = _split_widest(points, labels)
            if centres is None:
                break
            centres, _ = vq.kmeans(points, centres, thresh=_CONVERGED, check_finite=False)
            split, distances = vq.vq(points, centres, check_finite=False)
            split_error = (distances**2).sum()
            if not k and error - split_error < worthwhile * error:
                break
            labels, error = np.unique(split, return_inverse=True)[1], split_error
    return labels


def _split_widest(points: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
    """The centres after one split, or None when every cluster is a single point."""
    clusters = [points[labels == label] for label in range(labels.max() + 1)]
    ranges = np.array([np.ptp(members, axis=0) for members in clusters])
    if not ranges.any():
        return None
    # Bands are small whole numbers, so ranges often tie; the larger sum of squares wins.
    squares = np.array([len(members) * members.var(axis=0) for members in clusters])
    widest = np.where(ranges == ranges.max(), squares, -1)
    which, column = np.unravel_index(widest.argmax(), ranges.shape)
    members = clusters.pop(which)
    low = members[:, column] <= members[:, column].mean()
    return np.array([part.mean(axis=0) for part in (*clusters, members[low], members[~low])])

"""Two scores of how well points cluster: scikit-learn's figures, without its loops in Python.

Labels run from 0 without gaps. There are at least two, and fewer than points.
"""

import numpy as np

from storytree.numeric.arrays import Floats, Ints
from storytree.numeric.jit import vectorised


def silhouette(points: Floats, labels: Ints) -> float:
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    sums = _distances(points @ points.T) @ _members(labels)
    inside = sums[own] / np.maximum(sizes[labels] - 1, 1)
    sums[own] = np.inf
    nearest = (sums / sizes).min(1)
    scores = (nearest - inside) / np.maximum(np.maximum(nearest, inside), 1e-12)
    return float(np.mean(scores * (sizes[labels] > 1)))


def calinski_harabasz(points: Floats, labels: Ints) -> float:
    sizes = np.bincount(labels)
    centres = (_members(labels).T @ points / sizes[:, None]).astype(np.float32)
    between = sizes @ np.square(centres - points.mean(0)).sum(1)
    within = np.square(points - centres[labels]).sum()
    return (
        float(between * (len(points) - len(sizes)) / within / (len(sizes) - 1)) if within else 1.0
    )


def _members(labels: Ints) -> Floats:
    members: Floats = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    return members


@vectorised
def _distances(products: Floats) -> Floats:
    """Euclidean distances from all dot products, in place."""
    squares = np.diag(products).copy()
    for i in range(len(products)):
        for j in range(len(products)):
            square = squares[i] + squares[j] - np.float32(2) * products[i, j]
            products[i, j] = np.sqrt(max(square, np.float32(0)))
    return products

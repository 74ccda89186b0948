"""LeNet made one-dimensional, with dropout, for the paper's boundary images."""

from torch import nn

from storytree.roundups.structure import IMAGE_SIZE


def image_network() -> nn.Module:
    return nn.Sequential(
        nn.Unflatten(1, (1, IMAGE_SIZE)),
        *(nn.Conv1d(1, 6, 5), nn.ReLU(), nn.MaxPool1d(2)),
        *(nn.Conv1d(6, 16, 5), nn.ReLU(), nn.MaxPool1d(2), nn.Flatten(), nn.Dropout(0.25)),
        *(nn.Linear(16 * 7, 120), nn.ReLU(), nn.Dropout(0.5)),
        *(nn.Linear(120, 84), nn.ReLU(), nn.Dropout(0.5)),
        *(nn.Linear(84, 1), nn.Flatten(0)),
    )

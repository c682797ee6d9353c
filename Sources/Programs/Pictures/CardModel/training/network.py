"""The line reader: for every fourth column of a strip, a score for each symbol. OpenCV can run it."""

from texts import ALPHABET
from torch import Tensor, nn

FEATURES = 160


def layer(
    inputs: int, outputs: int, size: tuple[int, int], stride: tuple[int, int], rows: int = 1
) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (rows, size[1] // 2), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class LineReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            layer(1, 16, (5, 5), (2, 2), rows=2),
            layer(16, 32, (3, 3), (2, 2)),
            layer(32, 48, (3, 3), (1, 1)),
            layer(48, 64, (3, 3), (2, 1)),
            layer(64, 96, (3, 3), (2, 1)),
            layer(96, FEATURES, (3, 1), (1, 1), rows=0),
        )
        # An Arabic letter's shape depends on its neighbours.
        self.context = nn.ModuleList(
            layer(FEATURES, FEATURES, (1, size), (1, 1), rows=0) for size in (3, 5, 5)
        )
        self.scores = nn.Conv2d(FEATURES, len(ALPHABET), 1)

    def forward(self, strips: Tensor) -> Tensor:
        features = self.shapes(strips)
        for step in self.context:
            features = features + step(features)
        scores: Tensor = self.scores(features)
        return scores

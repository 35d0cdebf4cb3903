"""The network: fully convolutional, so it reads a board of any size."""

import torch
from torch import Tensor, nn

from vision.layout import COVER_PER_CELL, OUTPUTS, PLANES


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CellNet(nn.Module):  # type: ignore[misc, unused-ignore]
    """Takes the planes of `layout` and the lean. Gives the outputs of `layout`, and the cover."""

    def __init__(self) -> None:
        super().__init__()
        self.quarters = nn.Sequential(_layer(PLANES, 24, 5, 3), _layer(24, 32, 3, 2), _layer(32, 32))
        self.lean = nn.Conv2d(2, 32, 1, bias=False)
        nn.init.normal_(self.lean.weight, std=0.3)
        self.to_halves = _layer(32, 48, 3, 2)
        self.halves = _layer(48, 48)
        self.to_cells = _layer(48, 64, 4, 2)
        self.near = _layer(64, 64)
        self.far = _layer(64, 64)
        self.features = _layer(64, 64, 1)
        self.cells = nn.Conv2d(64, OUTPUTS, 1)
        self.back = nn.Sequential(_layer(64, 48, 1), nn.Upsample(scale_factor=2))
        self.cover = nn.Sequential(_layer(48, 24), nn.Conv2d(24, (COVER_PER_CELL // 2) ** 2, 1))

    def forward(self, views: Tensor, lean: Tensor) -> tuple[Tensor, Tensor]:
        quarters = self.quarters[1](self.quarters[0](views))
        halves = self.to_halves(self.quarters[2](quarters + self.lean(lean)))
        halves = halves + self.halves(halves)
        cells = self.to_cells(halves)
        cells = cells + self.near(cells)
        cells = cells + self.far(cells)
        features = self.features(cells)
        return torch.cat([self.cells(features), features], 1), self.cover(halves + self.back(cells))

"""The layers of the networks. They keep to operations that OpenCV 4.6 can run."""

from torch import Tensor, nn

from vision.model import cell_net, hand_net, overview_net


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2 * dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CellLayers(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(cell_net.PLANES, 24, 4, 2), _layer(24, 32, 3, 2))
        self.context = nn.Conv2d(cell_net.CONTEXT, 32, 1, bias=False)
        self.fine = _layer(32, 32)
        self.down = _layer(32, 64, 3, 2)
        self.coarse = _layer(64, 64)
        self.whole = nn.Sequential(nn.Conv2d(64, 128, 5, bias=False), nn.BatchNorm2d(128), nn.ReLU(inplace=True))
        self.mix = _layer(128, 128, 1)
        self.outputs = nn.Conv2d(128, cell_net.OUTPUTS, 1)

    def forward(self, patches: Tensor, context: Tensor) -> Tensor:
        fine = self.stem(patches) + self.context(context)
        coarse = self.down(fine + self.fine(fine))
        whole = self.whole(coarse + self.coarse(coarse))
        outputs: Tensor = self.outputs(whole + self.mix(whole))
        return outputs


class HandLayers(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.points = nn.Sequential(_layer(hand_net.PLANES, 16, 4, 2), _layer(16, 32, 3, 2))
        self.down = _layer(32, 48, 4, 2)
        self.wider = nn.ModuleList(_layer(48, 48, dilation=dilation) for dilation in (1, 2, 2, 1))
        self.cells = nn.Conv2d(48, hand_net.OUTPUTS, 1)
        self.up = nn.Sequential(_layer(48, 32, 1), nn.Upsample(scale_factor=hand_net.POINTS))
        self.cover = nn.Sequential(_layer(32, 16), nn.Conv2d(16, len(hand_net.COVERS), 1))

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        points = self.points(views)
        cells = self.down(points)
        for layer in self.wider:
            cells = cells + layer(cells)
        return self.cells(cells), self.cover(points + self.up(cells))


class OverviewLayers(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(overview_net.PLANES, 16, 4, 2), _layer(16, 32, 3, 2), _layer(32, 64, 3, 2))
        self.fine = _layer(64, 64)
        self.down = _layer(64, 96, 3, 2)
        self.wider = nn.ModuleList(_layer(96, 96, dilation=dilation) for dilation in (1, 2, 1))
        self.up = nn.Sequential(_layer(96, 64, 1), nn.Upsample(scale_factor=2))
        self.both = _layer(64, 48)
        self.maps = nn.Conv2d(48, 2, 1)
        self.back = _layer(48, 96, 3, 2)
        self.whole = nn.Sequential(_layer(96, 128, 1), nn.MaxPool2d(overview_net.SIDE_PX // 16), _layer(128, 128, 1))
        self.causes = nn.Conv2d(128, len(overview_net.CAUSES), 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.stem(pictures)
        fine = fine + self.fine(fine)
        coarse = self.down(fine)
        for layer in self.wider:
            coarse = coarse + layer(coarse)
        both = self.both(fine + self.up(coarse))
        return self.causes(self.whole(coarse + self.back(both))), self.maps(both)

"""A pytest plugin with the least that lets the real picamera2 run on libcamera's virtual camera."""

import importlib
import os
import sys
from typing import Any
from unittest.mock import MagicMock

# Screens, raw files and video encoders: picamera2 imports them, and the referee uses none.
for _name in ("kms", "pykms", "pidng", "pidng.camdefs", "pidng.core", "av", "OpenEXR", "Imath", "libarchive"):
    sys.modules[_name] = MagicMock()

_picamera2: Any = importlib.import_module("picamera2.picamera2")
_allocators: Any = importlib.import_module("picamera2.allocators.dmaallocator")
_heaps: Any = importlib.import_module("picamera2.dma_heap")


class _MemoryHeap:
    """Buffers in ordinary memory, since there is no DMA heap."""

    def alloc(self, name: str, size: int) -> Any:
        descriptor = os.memfd_create(name)
        os.ftruncate(descriptor, size)
        return _heaps.UniqueFD(descriptor)

    def close(self) -> None:
        pass


class _NoCacheSync:
    @staticmethod
    def ioctl(*_: object) -> int:
        return 0


_allocators.DmaHeap = _MemoryHeap
_allocators.fcntl = _NoCacheSync
# The virtual camera has no raw stream to ask.
_picamera2.Picamera2._get_raw_modes = lambda _: [{"format": "XBGR8888", "size": (960, 720)}]

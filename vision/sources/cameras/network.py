"""A network camera's MJPEG or RTSP stream, through PyAV. Its errors quote the address, so none is passed on."""

import math
from time import monotonic
from typing import cast

import av

from vision.frames import Picture
from vision.sources.base import SourceError, SourceProblem
from vision.sources.cameras.address import as_url, public_name
from vision.sources.limits import MAX_SIDE, MAX_STREAM_MEGAPIXELS, fitted_size

# Naming the format keeps FFmpeg from following a playlist to other files and hosts.
_FORMATS = {"http": "mpjpeg", "rtsp": "rtsp"}
_OPENING_SECONDS, _SILENCE_SECONDS = 10.0, 3.0
_MOST_DELAY_SECONDS = 1.5
"""A stream that stays this much later than it has been, for as long again, is opened anew."""
_KEYFRAME_SECONDS = 12.0
"""The longest wait for a packet that can be decoded. A stream that is joined in the middle needs its next keyframe."""
_OPTIONS = {
    "rtsp_transport": "tcp",  # Wi-Fi loses UDP packets, and each spoils the picture until the next keyframe.
    "allowed_media_types": "video",
    "analyzeduration": "500000",  # microseconds of the stream to read before the first picture
    "max_pixels": str(MAX_STREAM_MEGAPIXELS * 1_000_000),
}


class StreamDelay:
    """Notices frames that come ever later by the camera's own clock, because the network or the decoder is too slow."""

    def __init__(self) -> None:
        self._least = math.inf
        self._late_since = math.inf

    def too_long(self, taken_at: float, now: float) -> bool:
        self._least = min(self._least, now - taken_at)
        late = now - taken_at > self._least + _MOST_DELAY_SECONDS
        self._late_since = min(self._late_since, now) if late else math.inf
        return now - self._late_since > _MOST_DELAY_SECONDS


class NetworkCamera:
    def __init__(self, address: str) -> None:
        self._name, url = public_name(address), as_url(address)
        kind = _FORMATS.get(self._name.partition(":")[0])
        if url is None or kind is None or not url.isprintable():
            raise SourceError(SourceProblem.BAD_ADDRESS, self._name)
        began = monotonic()
        try:
            self._container = av.open(url, format=kind, options=_OPTIONS, timeout=(_OPENING_SECONDS, _SILENCE_SECONDS))
        except av.FFmpegError as error:
            raise SourceError(_why_not_open(error, monotonic() - began), self._name) from None
        if not self._container.streams.video:
            self.close()
            raise SourceError(SourceProblem.NOT_STREAM, self._name)
        stream = self._container.streams.video[0]
        stream.codec_context.options = {"max_pixels": _OPTIONS["max_pixels"]}
        self._packets = self._container.demux(stream)
        self._each_a_picture = kind == "mpjpeg"
        """Then a packet that is not wanted need not be decoded, and its time is only a count."""
        self._packet: av.Packet[av.VideoStream] | None = None
        self._frame: av.VideoFrame | None = None
        self._failure = SourceProblem.NOT_STREAM
        """What an end of the stream means. After the first frame, it is a lost camera."""
        self._delay = StreamDelay()

    def grab(self) -> None:
        self._next_packet()
        if self._failure is SourceProblem.NOT_STREAM:
            self._next_frame()
        elif not self._each_a_picture:
            self._decode()

    def picture(self, time: float) -> Picture:
        frame = self._next_frame()
        width, height = fitted_size(frame.width, frame.height, MAX_SIDE)
        return cast(Picture, frame.to_ndarray(width=width, height=height, format="bgr24", interpolation="AREA"))

    def close(self) -> None:
        self._container.close()

    def _next_packet(self) -> None:
        try:
            self._packet, self._frame = next(self._packets), None
        except (av.FFmpegError, StopIteration):
            raise SourceError(self._failure, self._name) from None

    def _next_frame(self) -> av.VideoFrame:
        """That of the last packet, or else of the first later one that has one."""
        began = monotonic()
        while (frame := self._frame or self._decode()) is None:
            if monotonic() - began > _KEYFRAME_SECONDS:
                raise SourceError(self._failure, self._name)
            self._next_packet()
        return frame

    def _decode(self) -> av.VideoFrame | None:
        packet, self._packet = self._packet, None
        try:
            frames = packet.decode() if packet else []
        except av.FFmpegError:  # damaged, too large, or from before the first keyframe
            return None
        for frame in frames:
            self._frame, self._failure = frame, SourceProblem.CAMERA_LOST
            if not self._each_a_picture and frame.time is not None and self._delay.too_long(frame.time, monotonic()):
                raise SourceError(SourceProblem.CAMERA_LOST, self._name)
        return self._frame


def _why_not_open(error: av.FFmpegError, seconds: float) -> SourceProblem:
    if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
        return SourceProblem.CAMERA_LOGIN
    # FFmpeg reports an RTSP server that stays silent as invalid data.
    no_answer = isinstance(error, OSError) or seconds >= _OPENING_SECONDS
    return SourceProblem.CAMERA_UNREACHABLE if no_answer else SourceProblem.NOT_STREAM

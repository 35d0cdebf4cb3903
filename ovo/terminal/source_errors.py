"""A sentence, with the cause and the cure, for each way in which a file or a camera can fail."""

from vision.sources import SourceError, SourceProblem, is_address, public_name
from vision.sources.limits import MAX_STREAM_MEGAPIXELS
from vision.sources.phone import NAME as PHONE
from vision.sources.pictures import MAX_MEGAPIXELS, MAX_PHOTO_MEGAPIXELS, MAX_PICTURE_MEGABYTES

_SENTENCES = {
    SourceProblem.MISSING: "There is no file {}: check the name and the folder.",
    SourceProblem.EMPTY: "{} is empty: copy or record it again.",
    SourceProblem.UNREADABLE: "{} is not a file that you may read: name a file, and check its permissions.",
    SourceProblem.NOT_VIDEO: "{} is not a video: give a recording such as an .mp4, .mov or .webm file.",
    SourceProblem.NOT_PICTURE: "{} is not a picture that can be read: save it as JPEG or PNG.",
    SourceProblem.NO_PICTURES: "The folder {} holds no pictures: give one with JPEG or PNG files in it.",
    SourceProblem.CUT_OFF: (
        "{} is cut off, and what is left cannot be played (phones write a video's index last): "
        "copy the whole file again."
    ),
    SourceProblem.CODEC: "{} holds no video that can be decoded: convert it to an H.264 .mp4 file.",
    SourceProblem.TOO_LARGE: f"{{}} is larger than {MAX_PICTURE_MEGABYTES} MB: save a smaller picture.",
    SourceProblem.TOO_MANY_PIXELS: (
        f"{{}} has over {MAX_MEGAPIXELS} megapixels ({MAX_PHOTO_MEGAPIXELS} for a JPEG or HEIC): save a smaller one."
    ),
    SourceProblem.NO_MEMORY: "{} needs more memory than this computer has free: save it as JPEG, or smaller.",
    SourceProblem.NO_CAMERA: (
        "No camera was found{where}: plug in a USB camera, or switch the Pi off and reseat its ribbon cable."
    ),
    SourceProblem.NO_DRIVER: (
        "The Pi camera's library cannot be used ({}): on Raspberry Pi OS run deploy/install.sh, which installs it."
    ),
    SourceProblem.CAMERA_BUSY: (
        "The camera{where} is in use: close the other program, which may be another ovo serve."
    ),
    SourceProblem.CAMERA_FORBIDDEN: (
        "You may not use the camera{where}: add your user to the group video, and log in again."
    ),
    SourceProblem.CAMERA_LOST: "The camera{where} gives no pictures: check both ends of its cable.",
    SourceProblem.CAMERA_STARTING: "The camera{where} has not started yet: wait a moment, then check its cable.",
    SourceProblem.BAD_ADDRESS: (
        "{} is no camera's address: give one such as http://192.168.1.20:8080/video or "
        "rtsp://name:password@192.168.1.20/stream."
    ),
    SourceProblem.CAMERA_UNREACHABLE: (
        "The camera{where} does not answer: check the address, and that the camera is on and in the same network."
    ),
    SourceProblem.CAMERA_LOGIN: (
        "The camera{where} refuses the name or the password: put them before the host, as in name:password@host."
    ),
    SourceProblem.NOT_STREAM: (
        "The camera{where} answers, but not with an MJPEG or RTSP video of up to "
        f"{MAX_STREAM_MEGAPIXELS} megapixels: look up the stream's path in its manual or app, such as /video."
    ),
}
_ON_THE_NETWORK = {
    SourceProblem.CAMERA_LOST: "The camera{where} gives no pictures in time: check its Wi-Fi, or lower its quality.",
    SourceProblem.CAMERA_STARTING: "The camera{where} has not answered yet: wait a moment, then check the address.",
}
_ON_A_PHONE = {
    SourceProblem.CAMERA_LOST: "The phone sends no pictures: unlock it, and check its Wi-Fi.",
    SourceProblem.CAMERA_STARTING: "No phone sends pictures yet: open the page on one, and use it as the camera.",
}


def explain(error: SourceError) -> str:
    detail = public_name(error.detail)  # An address may have been given where a file belongs.
    where = f" at {detail}" if detail not in ("", "auto") else ""
    special = _ON_THE_NETWORK if is_address(detail) else _ON_A_PHONE if detail == PHONE else {}
    return (_SENTENCES | special)[error.problem].format(detail, where=where)

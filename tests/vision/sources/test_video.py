import os
import shutil
import subprocess
import sys
from itertools import pairwise

import cv2
import numpy as np
import pytest

from vision.sources import SourceError, SourceProblem, VideoFile

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg makes the videos")

H264 = ("-c:v", "libx264", "-preset", "veryfast", "-g", "10")
HEVC = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=none", "-tag:v", "hvc1")
VP9 = ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8")
INDEX_FIRST = ("-movflags", "+faststart")


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def film(path, *options, fps=30, seconds=2, size="160x120"):
    """A moving pattern whose top left quarter is red."""
    pattern = f"testsrc2=s={size}:r={fps}:d={seconds},drawbox=0:0:iw/2:ih/2:red:fill"
    ffmpeg("-f", "lavfi", "-i", pattern, "-threads", 1, *options, path)
    return path


def frames(path, **options):
    with VideoFile(path, **options) as video:
        return list(video)


def times(path, **options):
    return [frame.time for frame in frames(path, **options)]


def problem(path):
    with pytest.raises(SourceError) as caught:
        VideoFile(path)
    assert caught.value.detail == str(path)
    return caught.value.problem


def cut(path, share):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    return path


def red_quarter(picture):
    quarters = cv2.resize(picture, (2, 2), interpolation=cv2.INTER_AREA).reshape(4, 3).astype(int)
    return ["top left", "top right", "bottom left", "bottom right"][np.abs(quarters - (0, 0, 255)).sum(1).argmin()]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", H264),
        ("a.mov", (*HEVC, "-pix_fmt", "yuv420p10le")),
        ("a.webm", VP9),
        ("a.mkv", H264),
        ("a.avi", ("-c:v", "mjpeg")),
        ("a.ts", H264),
        ("игра 100%d #1.MP4", H264),
    ],
)
def test_each_kind_of_file_gives_ten_frames_a_second_in_bgr(tmp_path, name, options):
    path = film(tmp_path / f"made{(tmp_path / name).suffix}", *options).rename(tmp_path / name)
    with VideoFile(path) as video:
        got = list(video)
        assert (video.duration, video.cut_off, video.scale) == (pytest.approx(2, abs=0.1), False, 1)
    assert [frame.time for frame in got] == pytest.approx(np.arange(20) / 10, abs=0.002)
    assert (got[0].picture_bgr.shape, red_quarter(got[0].picture_bgr)) == ((120, 160, 3), "top left")


@pytest.mark.parametrize(("fps", "most", "given"), [(60, 10, 10), (15, 10, 7.5), (10, 10, 10), (15, 5, 5), (4, 10, 4)])
def test_frames_are_thinned_evenly(tmp_path, fps, most, given):
    got = times(film(tmp_path / "a.mp4", *H264, fps=fps), max_fps=most)
    assert got == pytest.approx(np.arange(2 * given) / given, abs=0.002)


def test_a_variable_frame_rate_keeps_true_times(tmp_path):
    pause = ("-vf", "select='lt(t,0.45)+gt(t,1.45)'", "-vsync", "vfr")
    got = times(film(tmp_path / "a.mp4", *H264, *pause, fps=10, seconds=3))
    assert got[:7] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 1.5, 1.6], abs=0.002)
    assert got[-1] == pytest.approx(2.9, abs=0.11)


def test_time_goes_on_in_a_bare_stream(tmp_path):
    got = times(film(tmp_path / "a.h264", *H264, fps=25))
    assert all(earlier < later for earlier, later in pairwise(got))
    assert got[-1] == pytest.approx(1.9, abs=0.15)


@pytest.mark.parametrize(
    ("matrix", "shape", "red"),
    [
        ((0, 1, -1, 0), (160, 120), "top right"),  # a phone held upright
        ((-1, 0, 0, -1), (120, 160), "bottom right"),
        ((0, -1, 1, 0), (160, 120), "bottom left"),
    ],
)
def test_a_rotated_file_is_turned_as_a_player_shows_it(tmp_path, matrix, shape, red):
    path = film(tmp_path / "a.mp4", *H264, seconds=0.2)
    # ffmpeg's own flag for this differs between its versions, so the track's matrix is written by hand.
    data = bytearray(path.read_bytes())
    start = data.rindex(b"tkhd") + 44
    for place, value in zip((0, 4, 12, 16), matrix, strict=True):
        data[start + place : start + place + 4] = (value << 16).to_bytes(4, signed=True)
    path.write_bytes(data)
    ffmpeg("-i", path, "-frames:v", 1, tmp_path / "shown.png")
    assert red_quarter(cv2.imread(str(tmp_path / "shown.png"))) == red
    picture = frames(path)[0].picture_bgr
    assert (picture.shape[:2], red_quarter(picture)) == (shape, red)


@pytest.mark.parametrize(
    ("size", "shape", "scale"), [("3840x2160", (720, 1280), 1 / 3), ("1080x1920", (1280, 720), 2 / 3)]
)
def test_large_pictures_are_shrunk(tmp_path, size, shape, scale):
    with VideoFile(film(tmp_path / "a.mp4", "-preset", "ultrafast", size=size, fps=5, seconds=0.4)) as video:
        assert [frame.picture_bgr.shape[:2] for frame in video] == [shape] * 2
        assert video.scale == pytest.approx(scale)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", (*H264, *INDEX_FIRST)),
        ("a.mp4", (*H264, "-movflags", "frag_keyframe+empty_moov")),
        ("a.webm", VP9),
        ("a.avi", ("-c:v", "mpeg4")),
    ],
)
def test_a_cut_off_video_gives_its_frames_up_to_the_cut(tmp_path, name, options):
    with VideoFile(cut(film(tmp_path / name, *options, seconds=4), 0.6)) as video:
        assert 1.3 < list(video)[-1].time < 3
        assert video.cut_off


def test_damage_in_the_middle_does_not_end_the_video(tmp_path):
    path = film(tmp_path / "a.mp4", *H264, *INDEX_FIRST, seconds=4)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 3000] = b"\xff" * 3000
    path.write_bytes(data)
    assert times(path)[-1] > 3.7


def test_notes_after_the_last_box_are_no_cut(tmp_path):
    path = film(tmp_path / "a.mp4", *H264)
    path.write_bytes(path.read_bytes() + b"a phone's own notes")
    with VideoFile(path) as video:
        assert not video.cut_off


def test_bad_files_are_told_apart(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("1. d1-d2 d6-c5\n" * 500)
    film(tmp_path / "part.ts", *H264)
    (tmp_path / "list.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\npart.ts\n#EXT-X-ENDLIST\n")
    film(tmp_path / "photo.jpg", "-frames:v", 1)
    cut(film(tmp_path / "index-last.mp4", *H264), 0.6)
    cut(film(tmp_path / "stub.mp4", *H264, *INDEX_FIRST), 0.01)
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", tmp_path / "sound.m4a")
    expected = {
        "missing.mp4": SourceProblem.MISSING,
        ".": SourceProblem.UNREADABLE,
        "empty.mp4": SourceProblem.EMPTY,
        "notes.txt": SourceProblem.NOT_VIDEO,
        "list.m3u8": SourceProblem.NOT_VIDEO,
        "photo.jpg": SourceProblem.NOT_VIDEO,
        "index-last.mp4": SourceProblem.CUT_OFF,
        "stub.mp4": SourceProblem.CUT_OFF,
        "sound.m4a": SourceProblem.CODEC,
    }
    assert {name: problem(tmp_path / name) for name in expected} == expected


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_in_an_old_encoding_opens(tmp_path):
    path = film(tmp_path / "a.mp4", *H264).rename(tmp_path / os.fsdecode("игра.mp4".encode("cp1251")))
    assert len(frames(path)) == 20


def test_the_decoders_say_nothing(tmp_path):
    paths = cut(film(tmp_path / "a.mp4", *H264, *INDEX_FIRST), 0.6), cut(film(tmp_path / "b.mp4", *H264), 0.6)
    program = """
import sys
from vision.sources import SourceError
from vision.sources import VideoFile
for path in sys.argv[1:]:
    try:
        print(len(list(VideoFile(path))) > 0)
    except SourceError as error:
        print(error.problem)
"""
    environment = {name: value for name, value in os.environ.items() if "LOG" not in name}
    done = subprocess.run([sys.executable, "-c", program, *paths], capture_output=True, text=True, env=environment)
    assert (done.stdout.split(), done.stderr) == (["True", "cut_off"], "")


@pytest.mark.parametrize("transfer", ["arib-std-b67", "smpte2084"], ids=["HLG", "PQ"])
def test_hdr_video_looks_like_the_same_scene_in_ordinary_video(tmp_path, transfer):
    woods = np.array([[(30, 35, 40), (60, 100, 150)], [(130, 130, 130), (140, 185, 215)]], np.uint8)
    cv2.imwrite(str(tmp_path / "a.png"), woods.repeat(60, 0).repeat(80, 1))
    convert = f"format=gbrp,zscale=tin=bt709:pin=bt709:t={transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le"
    tags = "-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc"
    ffmpeg("-r", 30, "-loop", 1, "-t", 1, "-i", tmp_path / "a.png", "-vf", convert, *HEVC, *tags, tmp_path / "a.mov")
    with VideoFile(tmp_path / "a.mov", max_side=80) as video:
        got = list(video)
    assert (len(got), got[0].time, video.scale) == (10, 0, 0.5)
    assert np.abs(got[-1].picture_bgr[15::30, 20::40] - woods.astype(int)).max() < 12


def test_a_cut_off_video_of_ten_bits_gives_its_frames_up_to_the_cut(tmp_path):
    path = cut(film(tmp_path / "a.mp4", *H264, "-pix_fmt", "yuv420p10le", *INDEX_FIRST), 0.6)
    assert 5 < len(frames(path)) < 16


@pytest.mark.parametrize(
    ("tag", "time_lapse"),
    [
        ("com.apple.photos.captureMode=Time-lapse", True),
        ("com.apple.photos.captureMode=Video", False),
        ("com.android.capture.fps=3.000000", True),
        ("com.android.capture.fps=30.000000", False),
        ("com.android.capture.fps=240.000000", False),
        ("com.android.capture.fps=fast", False),
        ("title=Time-lapse", False),
    ],
)
def test_a_phones_mark_of_a_time_lapse_is_read(tmp_path, tag, time_lapse):
    tags = "-metadata", tag, "-metadata", os.fsdecode("place=Málaga".encode("latin-1"))
    path = film(tmp_path / "a.mov", *H264, "-movflags", "use_metadata_tags", *tags, seconds=0.2)
    with VideoFile(path) as video:
        assert video.time_lapse is time_lapse

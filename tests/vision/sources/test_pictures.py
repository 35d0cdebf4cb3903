import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from ovo.terminal.source_errors import explain
from vision.sources import SourceError, SourceProblem, open_path, pictures


def save(path, level=0, size=(40, 30)):
    path.write_bytes(cv2.imencode(".png", np.full((size[1], size[0], 3), level, np.uint8))[1].tobytes())
    return path


def test_a_folder_is_read_in_name_order_without_its_other_files(tmp_path):
    for name, level in [("02.png", 20), ("00.png", 0), ("01 доска.PNG", 10)]:
        save(tmp_path / name, level)
    for name in ("._00.png", "Thumbs.db", "notes.txt"):
        (tmp_path / name).write_text("no picture")
    assert [(frame.time, frame.picture_bgr.max()) for frame in open_path(tmp_path)] == [(0, 0), (1, 10), (2, 20)]


def test_pictures_are_shrunk_alike_and_the_first_one_gives_the_scale(tmp_path):
    save(tmp_path / "a.png", size=(4000, 3000))
    save(tmp_path / "b.png", size=(2000, 1500))
    source = open_path(tmp_path)
    assert (source.scale, [frame.picture_bgr.shape for frame in source]) == (0.32, [(960, 1280, 3)] * 2)


def test_a_photo_is_turned_upright(tmp_path):
    jpeg = cv2.imencode(".jpg", np.zeros((30, 40, 3), np.uint8))[1].tobytes()
    quarter_turn = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
    (tmp_path / "a.jpg").write_bytes(jpeg[:2] + b"\xff\xe1\0\x22" + quarter_turn + jpeg[2:])
    assert open_path(tmp_path / "a.jpg").read().picture_bgr.shape == (40, 30, 3)


@pytest.mark.parametrize("suffix", [".heic", ".jpg", ".png"])
@pytest.mark.parametrize(
    ("turn", "shape", "red"), [(1, (60, 80), (5, 5)), (6, (80, 60), (5, -5)), (3, (60, 80), (-5, -5))]
)
def test_each_kind_of_photo_is_upright_and_in_its_colours(tmp_path, suffix, turn, shape, red):
    photo, exif = Image.new("RGB", (80, 60), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 20, 20))
    exif[0x0112] = turn
    if suffix == ".heic":
        pillow_heif.from_bytes("RGB", photo.size, photo.tobytes()).save(tmp_path / "a.heic", exif=exif.tobytes())
    else:
        photo.save(tmp_path / f"a{suffix}", exif=exif)
    picture = open_path(tmp_path / f"a{suffix}").read().picture_bgr
    assert picture.shape == (*shape, 3)
    assert np.abs(picture[red] - np.array([0, 0, 255])).max() < 20


@pytest.mark.parametrize(("mode", "depth"), [("L", 1), ("RGBA", 4), ("RGB;16", 6)])
def test_a_heic_that_is_grey_transparent_or_of_ten_bits_gives_plain_bgr(tmp_path, mode, depth):
    pillow_heif.from_bytes(mode, (2560, 64), b"\x80" * 2560 * 64 * depth).save(tmp_path / "a.heic")
    source = open_path(tmp_path / "a.heic")
    picture = source.read().picture_bgr
    assert (picture.shape, picture.dtype, source.scale) == ((32, 1280, 3), np.uint8, 0.5)
    assert np.abs(picture - 128.0).max() < 4


@pytest.mark.parametrize(
    ("thumbnail", "free_kb", "width"), [(1280, 1, 1280), (640, 10**6, 1280), (640, 1, 640), (320, 1, None)]
)
def test_a_heic_that_does_not_fit_in_memory_gives_its_thumbnail_or_is_refused(
    tmp_path, monkeypatch, thumbnail, free_kb, width
):
    if width and not hasattr(pillow_heif, "HeifThumbnail"):
        pytest.skip("this pillow-heif cannot decode thumbnails")
    pillow_heif.from_pillow(Image.new("RGB", (2560, 256), "red")).save(tmp_path / "a.heic", thumbnails=[thumbnail])
    (tmp_path / "meminfo").write_text(f"MemFree: 0 kB\nMemAvailable:     {free_kb} kB\n")
    monkeypatch.setattr(pictures, "_MEMORY_REPORT", tmp_path / "meminfo")
    if width is None:
        with pytest.raises(SourceError, match="no_memory"):
            open_path(tmp_path / "a.heic")
    else:
        source = open_path(tmp_path / "a.heic")
        picture = source.read().picture_bgr
        assert (picture.shape[1], source.scale, picture[9, 9].argmax()) == (width, width / 2560, 2)


def test_a_heic_that_is_cut_off_or_too_large_is_refused(tmp_path, monkeypatch):
    pillow_heif.from_bytes("L", (64, 64), bytes(range(64)) * 64).save(tmp_path / "a.heic")
    (tmp_path / "cut.heic").write_bytes((tmp_path / "a.heic").read_bytes()[:-40])
    with pytest.raises(SourceError, match="not_picture"):
        open_path(tmp_path / "cut.heic")
    monkeypatch.setattr(pictures, "MAX_PHOTO_MEGAPIXELS", 0.004)
    with pytest.raises(SourceError, match="too_many_pixels"):
        open_path(tmp_path / "a.heic")


def test_a_picture_under_a_wrong_name_opens(tmp_path):
    assert len(list(open_path(save(tmp_path / "a.mp4")))) == 1


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.jpg", b"", SourceProblem.EMPTY),
        ("a.jpg", b"words", SourceProblem.NOT_PICTURE),
        ("a.heic", b"\0\0\0\x18ftypheic" + bytes(40), SourceProblem.NOT_PICTURE),
        ("a.mp4", b"words", SourceProblem.NOT_VIDEO),
    ],
)
def test_a_bad_file_is_named_for_what_it_claims_to_be(tmp_path, name, content, problem):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError) as caught:
        open_path(tmp_path / name)
    assert caught.value.problem is problem
    assert name in explain(caught.value)


def test_a_folder_without_pictures_is_refused(tmp_path):
    with pytest.raises(SourceError) as caught:
        open_path(tmp_path)
    assert caught.value.problem is SourceProblem.NO_PICTURES


@pytest.mark.parametrize("problem", SourceProblem)
def test_every_problem_has_a_cause_and_a_cure(problem):
    cause, cure = explain(SourceError(problem, "{odd}")).split(": ")
    assert "{odd}" in cause
    assert cure.endswith(".")


def test_a_picture_with_too_many_pixels_is_refused_by_its_header(tmp_path, monkeypatch):
    content = bytearray(save(tmp_path / "a.png").read_bytes())
    content[16:24] = (30_000).to_bytes(4) * 2
    content[29:33] = zlib.crc32(content[12:29]).to_bytes(4)
    (tmp_path / "a.png").write_bytes(content)
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(SourceError) as caught:
        open_path(tmp_path / "a.png")
    assert caught.value.problem is SourceProblem.TOO_MANY_PIXELS


def test_a_large_photo_is_decoded_reduced_and_keeps_its_own_scale(tmp_path, monkeypatch):
    cv2.imwrite(str(tmp_path / "a.jpg"), np.zeros((900, 5200, 3), np.uint8))
    decoded, imdecode = [], cv2.imdecode
    monkeypatch.setattr(cv2, "imdecode", lambda *how: decoded.append(imdecode(*how)) or decoded[-1])
    source = open_path(tmp_path / "a.jpg")
    assert (decoded[0].shape, source.scale) == ((225, 1300, 3), 1280 / 5200)

import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import PIL.Image
import pytest

from referee.common.errors import RefereeError
from referee.sources import open_video
from referee.sources.photo import read_photo
from tests.support.films import chart, difference

UPRIGHT = PIL.Image.fromarray(chart()[..., ::-1])


@pytest.mark.parametrize("name", ["a.jpg", "Zoë's côté.JPEG", "a.png", "a.webp", "a.heic", "a.avif", "a.tiff"])
def test_each_format_gives_the_same_picture(name, tmp_path):
    UPRIGHT.save(tmp_path / name)
    assert difference(read_photo(tmp_path / name), chart()) < 4


@pytest.mark.parametrize("name", ["a.jpg", "a.heic", "a.avif", "a.png", "a.tiff"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (4, "FLIP_TOP_BOTTOM"),
        (5, "TRANSPOSE"),
        (6, "ROTATE_90"),
        (7, "TRANSVERSE"),
        (8, "ROTATE_270"),
    ],
)
@pytest.mark.slow
def test_exif_orientation_is_applied_once(name, orientation, stored, tmp_path, monkeypatch):
    monkeypatch.setattr("referee.sources.photo._STRIP_PIXELS", 5000)
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    UPRIGHT.transpose(PIL.Image.Transpose[stored]).save(tmp_path / name, exif=exif.tobytes())
    assert difference(read_photo(tmp_path / name), chart()) < 4


@pytest.mark.parametrize(("mode", "name"), [("P", "a.png"), ("CMYK", "a.jpg"), ("RGBA", "a.png")])
def test_other_colour_modes_are_converted(mode, name, tmp_path):
    UPRIGHT.convert(mode, palette=PIL.Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert difference(read_photo(tmp_path / name), chart()) < 4


@pytest.mark.parametrize("channels", [slice(None), 1])
def test_sixteen_bits_are_scaled_not_clipped(channels, tmp_path):
    cv2.imencode(".png", chart()[..., channels].astype(np.uint16) * 257)[1].tofile(tmp_path / "deep.png")
    assert difference(read_photo(tmp_path / "deep.png")[..., channels], chart()[..., channels]) < 1


def test_what_transparency_hides_stays_hidden(tmp_path):
    clear = UPRIGHT.convert("RGBA")
    clear.putalpha(0)
    clear.save(tmp_path / "clear.png")
    assert np.ptp(read_photo(tmp_path / "clear.png")) == 0


@pytest.mark.parametrize("side_px", [12_000, 60_000])
def test_a_photo_over_the_limit_is_refused_from_its_header(side_px, tmp_path):
    path = tmp_path / "vast.png"
    UPRIGHT.save(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", side_px, side_px)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(RefereeError, match="120 megapixels"):
        read_photo(path)


@pytest.mark.parametrize("name", ["cut.jpg", "cut.png", "cut.webp", "cut.heic"])
def test_a_photo_cut_short_is_named(name, tmp_path):
    path = tmp_path / name
    UPRIGHT.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(RefereeError, match=name):
        read_photo(path)


def test_text_is_not_a_photo(tmp_path):
    (tmp_path / "words.jpg").write_text("Spit!")
    with pytest.raises(RefereeError, match="not a photo"):
        read_photo(tmp_path / "words.jpg")


def test_damaged_exif_does_not_lose_a_good_picture(tmp_path):
    UPRIGHT.save(tmp_path / "odd.png", exif=b"Exif\0\0not a TIFF header")
    assert read_photo(tmp_path / "odd.png").shape[1::-1] == UPRIGHT.size


@pytest.mark.parametrize(("name", "is_read"), [("a.avif", True), ("a.png", True), ("a.ppm", False), ("a.jp2", False)])
def test_a_photo_given_as_a_video_is_sent_straight_to_detect_only_if_that_reads_it(name, is_read, tmp_path):
    UPRIGHT.save(tmp_path / name)
    with pytest.raises(RefereeError, match="cards, use: spit-referee detect" if is_read else "save it as JPEG"):
        open_video(tmp_path / name)


READ_WITHIN = """
import resource, sys, cv2, psutil
from referee.common.errors import RefereeError
from referee.sources.photo import read_photo

cv2.setNumThreads(0)
most_bytes = psutil.Process().memory_info().vms + int(sys.argv[2])
resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
try:
    print(read_photo(sys.argv[1]).shape)
except RefereeError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
@pytest.mark.slow
def test_a_large_transparent_photo_takes_ten_bytes_a_pixel_at_most_and_says_so_if_there_are_fewer(tmp_path):
    path = tmp_path / "large.png"
    PIL.Image.new("RGBA", (6000, 4000), (200, 0, 0, 128)).save(path, compress_level=1)
    for bytes_a_pixel, answer in ((10, "(4000, 6000, 3)"), (2, "not enough memory")):
        command = [sys.executable, "-c", READ_WITHIN, path, str(bytes_a_pixel * 6000 * 4000)]
        assert answer in subprocess.check_output(command, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
@pytest.mark.slow
def test_a_decoder_that_runs_out_of_memory_is_not_blamed_on_the_file(tmp_path):
    PIL.Image.new("RGB", (6000, 4000)).save(tmp_path / "large.jpg", progressive=True, subsampling=0)
    command = [sys.executable, "-c", READ_WITHIN, tmp_path / "large.jpg", str(6 * 6000 * 4000)]
    assert "not enough memory" in subprocess.check_output(command, text=True)


def test_a_webp_has_a_lower_limit(tmp_path):
    UPRIGHT.save(tmp_path / "vast.webp")
    data = bytearray((tmp_path / "vast.webp").read_bytes())
    data[26:30] = struct.pack("<HH", 9000, 9000)
    (tmp_path / "vast.webp").write_bytes(data)
    with pytest.raises(RefereeError, match="60 megapixels"):
        read_photo(tmp_path / "vast.webp")

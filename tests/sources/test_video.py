from itertools import pairwise

import av
import numpy as np
import pillow_heif
import pytest

from benchmarks.resave import FORMS, resave
from referee.common.errors import RefereeError
from referee.sources import Frame, open_video
from referee.sources.ahead import Ahead
from referee.sources.video import DAMAGED
from tests.support.films import chart, chart_frames, chart_video, difference

pillow_heif.register_heif_opener()


def read(path):
    with open_video(path) as video:
        return list(video), video


@pytest.mark.parametrize("name", [name for name in FORMS if name not in ("4K", "mirrored, no flag")])
@pytest.mark.slow
def test_every_form_gives_the_same_pictures_at_the_same_times(name, tmp_path):
    frames, video = read(resave(chart_frames(45), tmp_path, FORMS[name]))
    assert frames[0].t == 0
    assert frames[-1].t == pytest.approx(44 / 30, abs=0.02)
    assert video.notices == []
    for frame in frames:
        shown = chart(int(frame.t * 30 + 0.1))
        assert difference(frame.image, shown) < (6 if FORMS[name].hdr else 4)  # HDR has coarser steps at 8 bits
        assert np.abs(frame.image[64, :, 1].astype(int) - shown[64, :, 1]).max() < 60, "the bar is out of time"


@pytest.mark.parametrize("mirror", [None, "flagged"])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_all_eight_orientation_flags_are_undone(quarter_turns, mirror, tmp_path):
    frames, _ = read(chart_video(tmp_path, count=2, quarter_turns=quarter_turns, mirror=mirror))
    assert difference(frames[0].image, chart()) < 4


@pytest.mark.parametrize("size", [(3840, 2160), (2160, 3840)])
def test_4k_is_scaled_to_1080p(size, tmp_path):
    frames, _ = read(chart_video(tmp_path, count=1, size=size))
    assert frames[0].image.shape == (size[1] // 2, size[0] // 2, 3)
    assert frames[0].image[10, 10] == pytest.approx(chart()[10, 10], abs=6)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("cut.mp4", {"muxer_options": {"movflags": "faststart"}}),
        ("cut.mkv", {}),
        ("streamed.webm", {"codec": "libvpx-vp9", "muxer_options": {"live": "1"}}),
        ("fragments.mp4", {"muxer_options": {"movflags": "empty_moov", "frag_duration": "500000"}}),
        ("cut.ts", {}),
        ("cut.webm", {"codec": "libvpx-vp9"}),
        ("cut.avi", {"codec": "mjpeg", "pixel_format": "yuvj420p"}),
    ],
)
@pytest.mark.slow
def test_a_file_cut_off_is_read_as_far_as_it_goes_and_says_so(name, form, tmp_path):
    path = chart_video(tmp_path, name, count=240, **form)
    assert not read(path)[1].cut_short
    with av.open(path) as container:
        last = max(list(container.demux())[100:200], key=lambda packet: packet.size)
    path.write_bytes(path.read_bytes()[: last.pos + last.size - 5])
    frames, video = read(path)
    assert 30 < len(frames) < 220
    assert video.cut_short


def noisy_video(path, codec, pixel_format="yuv420p", container_format=None, options=None, **metadata):
    with av.open(path, "w", container_format) as container:
        container.metadata.update(metadata)
        stream = container.add_stream(codec, 25, options, width=96, height=64, pix_fmt=pixel_format)
        for picture in np.random.default_rng(0).integers(0, 255, (12, 64, 96, 3), np.uint8):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode(None))
    return path


@pytest.mark.parametrize(
    ("name", "codec", "pixel_format"),
    [
        ("cut.gif", "gif", "rgb8"),
        ("cut.ogv", "libvpx", "yuv420p"),
        ("cut.wmv", "wmv2", "yuv420p"),
        ("cut.mpg", "mpeg2video", "yuv420p"),
        ("cut.h264", "libx264", "yuv420p"),
        ("cut.y4m", "rawvideo", "yuv420p"),
        ("between-packets.ts", "mpeg2video", "yuv420p"),
    ],
)
def test_a_cut_is_told_where_no_stated_length_shows_it(name, codec, pixel_format, tmp_path):
    path = noisy_video(tmp_path / name, codec, pixel_format)
    assert not read(path)[1].cut_short
    whole = path.read_bytes()
    path.write_bytes(whole[: round(0.8 * len(whole) / 188) * 188])
    assert read(path)[1].cut_short


@pytest.mark.parametrize(
    ("kind", "codec", "pixel_format", "options"),
    [
        ("mjpeg", "mjpeg", "yuvj420p", None),
        ("mpjpeg", "mjpeg", "yuvj420p", None),
        ("hevc", "libx265", "yuv420p", {"x265-params": "log-level=none:vui-timing-info=0"}),
    ],
)
def test_a_bare_stream_that_states_no_frame_rate_is_refused(kind, codec, pixel_format, options, tmp_path):
    with pytest.raises(RefereeError, match="how fast it was filmed"):
        open_video(noisy_video(tmp_path / f"game.{kind}", codec, pixel_format, kind, options))


@pytest.mark.parametrize("into_index_bytes", [3, 20, 110])
def test_a_recording_cut_off_in_a_fragments_index_keeps_the_fragments_before(into_index_bytes, tmp_path):
    path = chart_video(tmp_path, count=90, muxer_options={"movflags": "empty_moov", "frag_duration": "1000000"})
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.rindex(b"moof") - 4 + into_index_bytes])
    frames, video = read(path)
    assert len(frames) >= 60
    assert video.cut_short


def test_an_avi_with_b_frames_keeps_true_time(tmp_path):
    frames, _ = read(chart_video(tmp_path, "game.avi", count=90))
    assert frames[-1].t == pytest.approx(89 / 30, abs=0.05)


def test_a_sound_track_longer_than_the_pictures_is_not_a_cut(tmp_path):
    assert not read(chart_video(tmp_path, "long-sound.mkv", audio=True))[1].cut_short


def test_damage_in_the_middle_is_skipped(tmp_path):
    path = chart_video(tmp_path, "scratched.avi", count=90, codec="mjpeg", pixel_format="yuvj420p")
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 4000] = bytes(4000)
    path.write_bytes(data)
    assert read(path)[0][-1].t > 2.7


@pytest.mark.parametrize("name", ["scratched.mp4", "scratched.ts"])
def test_damage_in_the_middle_does_not_pass_for_a_whole_game(name, tmp_path):
    path = noisy_video(tmp_path / name, "libx264", options={"preset": "ultrafast"})
    assert read(path)[1].notices == []
    data = bytearray(path.read_bytes())
    data[len(data) // 4 : len(data) // 4 + 6000] = bytes(6000)
    path.write_bytes(data)
    assert read(path)[1].notices == [DAMAGED]


@pytest.mark.parametrize("name", ["joined.ts", "bare.h264"])
def test_time_runs_on_where_timestamps_restart_or_are_missing(name, tmp_path):
    path = chart_video(tmp_path, name)
    path.write_bytes(path.read_bytes() * 2)
    frames, _ = read(path)
    assert len(frames) == 60
    assert all(0.02 < later.t - earlier.t < 0.05 for earlier, later in pairwise(frames))


def test_a_long_hole_in_a_recording_is_still_a_gap(tmp_path):
    frames = [Frame(frame.t + 600 * (frame.t > 0.5), frame.image) for frame in chart_frames(30)]
    times = [frame.t for frame in read(resave(frames, tmp_path, FORMS["MKV"]))[0]]
    assert 2 < max(np.diff(times)) < 5


def test_a_picture_over_the_limit_is_refused_before_decoding(tmp_path):
    path = tmp_path / "vast.y4m"
    path.write_bytes(b"YUV4MPEG2 W16000 H16000 F30:1 C420\nFRAME\n" + bytes(1000))
    with pytest.raises(RefereeError, match="8K"):
        open_video(path)


def sound_only(path):
    with av.open(path, "w", "wav") as container:
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
        sound.sample_rate = 8000
        container.mux(container.add_stream("pcm_s16le", 8000, layout="mono").encode(sound))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("gone.mp4", lambda path: None, "does not exist"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("folder.mp4", lambda path: path.mkdir(), "is a folder"),
        ("words.mp4", lambda path: path.write_text("Spit!\n" * 500), "not a video"),
        ("words.txt", lambda path: path.write_text("Spit!\n" * 500), "not a video"),
        ("rules.pdf", lambda path: path.write_text("%PDF-1.7\n" * 500), r"not a video\. Choose a film"),
        ("song.mp4", sound_only, "not a video"),
        ("photo.jpg", lambda path: av.VideoFrame.from_ndarray(chart(), "bgr24").to_image().save(path), "a photo"),
        ("photo.png", lambda path: av.VideoFrame.from_ndarray(chart(), "bgr24").to_image().save(path), "a photo"),
        ("photo.heic", lambda path: av.VideoFrame.from_ndarray(chart(), "bgr24").to_image().save(path), "a photo"),
        ("half.mp4", lambda path: path.write_bytes(chart_video(path.parent).read_bytes()[:1500]), "cut off"),
    ],
)
def test_what_is_not_a_video_is_named_with_the_cause(name, make, cause, tmp_path):
    make(tmp_path / name)
    with pytest.raises(RefereeError, match=cause) as refusal:
        open_video(tmp_path / name)
    assert name in str(refusal.value)


def test_an_error_while_reading_ahead_reaches_the_reader_after_the_items_before_it():
    items = iter(Ahead((10 // number for number in (5, 2, 0)), depth=2))
    assert [next(items), next(items)] == [2, 5]
    with pytest.raises(ZeroDivisionError):
        next(items)


def test_a_recording_that_falls_behind_real_time_jumps_to_a_key_frame(tmp_path):
    with open_video(chart_video(tmp_path, count=300)) as video:
        video.hurry(5.0)
        frames = list(video)
    assert not [frame for frame in frames if 1 < frame.t < 3]
    assert frames[-1].t == pytest.approx(299 / 30)
    assert difference(frames[-1].image, chart(299)) < 4


def test_a_bare_h264_stream_keeps_the_frame_rate_that_it_states(tmp_path):
    with av.open(tmp_path / "bare.h264", "w") as container:
        stream = container.add_stream("libx264", 60)
        stream.height, stream.width = chart().shape[:2]
        for number in range(61):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(chart(number), "bgr24")))
        container.mux(stream.encode(None))
    with open_video(tmp_path / "bare.h264") as video:
        assert [frame.t for frame in video][-1] == pytest.approx(1)

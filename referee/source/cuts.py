"""Signs that a video was cut off, in the formats that state no length to hold it against."""

import struct
from pathlib import Path

_TS_PACKET_BYTES = (188, 192, 204)
_FRAMING_BYTES = 32
"""More than Matroska puts round a picture."""


def whole_fragment_bytes(path: Path) -> int | None:
    """Where a fragmented MP4 breaks off: the length up to the box that is cut. None for any other file."""
    start, size, kind = 0, path.stat().st_size, b""
    fragmented = False
    with path.open("rb") as file:
        while len(header := file.read(16)) >= 8:
            length, kind = struct.unpack_from(">I4s", header)
            length = int.from_bytes(header[8:]) if length == 1 else length
            if length < 8 or (start == 0 and kind != b"ftyp"):
                return None
            fragmented |= kind == b"moof"
            if start + length > size:
                # The pictures in a cut `mdat` are still read, but FFmpeg gives up on a file with a cut `moof`.
                return {b"moof": start, b"mdat": size}.get(kind) if fragmented else None
            start = file.seek(start + length)
    return start if fragmented and (kind == b"moof" or (start < size and kind != b"mfra")) else None


def ends_inside_a_packet(path: Path, format_name: str, read_bytes: int) -> bool:
    """For a stream saved as it came. `read_bytes` is where its last whole packet ended."""
    size = path.stat().st_size
    if format_name == "mpegts":
        return all(size % packet for packet in _TS_PACKET_BYTES)
    return format_name.startswith("matroska") and size - read_bytes > _FRAMING_BYTES

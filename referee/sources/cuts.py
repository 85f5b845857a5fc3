"""Signs that a video was cut off, in the formats that state no length to hold it against."""

import os
import struct
from pathlib import Path
from uuid import UUID

_TS_PACKET_BYTES = (188, 192, 204)
_FRAMING_BYTES = 32
"""More than Matroska puts round a picture."""
_EDGE_BYTES = 2**16
"""More than an Ogg page holds."""
_ASF_FILE_PROPERTIES = UUID("8CABDCA1-A947-11CF-8EE4-00C00C205365").bytes_le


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


def lacks_its_end(path: Path, format_name: str) -> bool:
    """For the formats whose length FFmpeg works out from what is there, so that a cut file seems whole to it."""
    with path.open("rb") as file:
        head, size = file.read(_EDGE_BYTES), file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _EDGE_BYTES))
        tail = file.read()
    match format_name:
        case "mpegts":
            return all(size % packet for packet in _TS_PACKET_BYTES)
        case "gif":
            return not tail.rstrip(b"\0").endswith(b"\0;")
        case "ogg":
            return not _is_last_ogg_page(tail[tail.rfind(b"OggS\0") :])
        case "asf":
            return size < int.from_bytes(head.partition(_ASF_FILE_PROPERTIES)[2][24:32], "little")
    return False


def ends_inside_a_packet(path: Path, format_name: str, read_bytes: int) -> bool:
    """For a stream saved as it came. `read_bytes` is where its last whole packet ended."""
    return format_name.startswith(("matroska", "yuv4mpeg")) and path.stat().st_size - read_bytes > _FRAMING_BYTES


def _is_last_ogg_page(page: bytes) -> bool:
    """It is whole, and marks the end of its stream (RFC 3533, section 6)."""
    if len(page) < 27:
        return False
    flags, body = page[5], 27 + page[26]
    return bool(flags & 4) and len(page) >= body + sum(page[27:body])

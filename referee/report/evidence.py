"""Cutting a clip for each call, in one pass over the video."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from referee.display.clips import ClipMaker, clip_span_s, has_clip
from referee.events.event import Event
from referee.source import Frame


def cut_clips(frames: Iterable[Frame], events: Sequence[Event]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each call's index in `events`, with its clip. Clips are yielded as they end, so memory stays flat."""
    spans_s = {index: clip_span_s(event) for index, event in enumerate(events) if has_clip(event)}
    waiting = deque(sorted(spans_s, key=lambda index: spans_s[index]))
    making: dict[int, ClipMaker] = {}

    def finish(indices: list[int]) -> Iterator[tuple[int, dict[str, Any]]]:
        for index in indices:
            if clip := making.pop(index).finish():
                yield index, clip

    for frame in frames:
        while waiting and spans_s[waiting[0]][0] <= frame.t:
            index = waiting.popleft()
            making[index] = ClipMaker(events[index])
        yield from finish([index for index in making if spans_s[index][1] < frame.t])
        for maker in making.values():
            maker.add(frame.t, frame.image)
        if not waiting and not making:
            return
    yield from finish(list(making))

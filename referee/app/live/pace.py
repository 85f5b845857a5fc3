"""Whether the referee judges enough frames, and if not, whether the computer or the camera is the cause."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from referee.app.live.watch import BLIND_S

TOO_BUSY = "This computer is too busy for me to follow the game. Close other programs."
TOO_FEW_PICTURES = "The camera gives too few pictures for me to follow the game. Add light, or check its connection."
KEEPING_UP = "I can follow the game again."

_LONGEST_GAP_S = 0.25
"""In play, a card can land and be covered in a longer gap between two frames. Shorter would cry wolf at a hiccup."""
_WINDOW_S, _TOO_MUCH_MISSED_S = 5.0, 1.5
_LEAST_FPS = 12.0
_LEAST_GAPS = 10
"""To measure a rate on."""


@dataclass(frozen=True)
class _Gap:
    end_t: float
    length_s: float
    passed_over: bool
    """There were frames in it, for which the computer had no time."""
    missed: bool


class Pace:
    def __init__(self) -> None:
        self.trouble: str | None = None
        """Why too few frames are judged to referee a game, if they are."""
        self._missed_s = self._unjudged_s = 0.0
        self._judged_t: float | None = 0.0
        self._gaps: deque[_Gap] = deque()

    def judged(self, t: float, passed_over_t: float, in_play: bool, is_live: bool) -> bool:
        """Count a frame, given the time of the latest that was passed over. True if sight was lost since the last."""
        since_t, self._judged_t, self._unjudged_s = self._judged_t, t, 0.0
        if since_t is None:
            return False
        length_s = t - since_t
        # A computer this busy also loses frames in the camera's driver, where they cannot be counted.
        passed_over = passed_over_t > since_t or (self.trouble == TOO_BUSY and is_live)
        blind = length_s > BLIND_S and (is_live or passed_over)
        # Starting up and looking for the rows are slow, and little is lost by them.
        is_long = length_s > (_LONGEST_GAP_S if in_play or self.trouble else BLIND_S)
        missed = is_long and (passed_over or (is_live and not blind))  # a lost camera is told in other words
        self._missed_s += length_s if missed or blind else 0.0
        self._gaps.append(_Gap(t, length_s, passed_over, missed))
        while self._gaps[0].end_t < t - _WINDOW_S:
            self._gaps.popleft()
        lately = [gap for gap in self._gaps if gap.missed]
        if not lately:
            self.trouble = None
        elif not self.trouble and _span_s(lately) > _TOO_MUCH_MISSED_S * (1 if in_play else 2):
            self.trouble = TOO_BUSY if _is_the_computer(lately) else TOO_FEW_PICTURES
        return blind or (missed and self.trouble is not None)

    def waiting(self, passed_over_t: float, blind_s: float) -> None:
        """No frame has come. A computer that cannot even decode them may never give another."""
        if self._judged_t is None:
            return
        behind_s = passed_over_t - self._judged_t
        if behind_s > _TOO_MUCH_MISSED_S:
            self.trouble = TOO_BUSY
        self._unjudged_s = max(blind_s, behind_s if self.trouble else 0.0)

    def restart(self) -> None:
        """The next gap is the players' own choice, as in a pause."""
        self._missed_s, self._unjudged_s, self._judged_t = self.missed_s, 0.0, None

    @property
    def missed_s(self) -> float:
        """How much of the game went unjudged, through the computer or the camera."""
        return self._missed_s + self._unjudged_s

    @property
    def advice(self) -> tuple[str, ...]:
        gaps = [gap for gap in self._gaps if gap.length_s < BLIND_S]
        if self.trouble or len(gaps) < _LEAST_GAPS or len(gaps) >= _LEAST_FPS * _span_s(gaps):
            return ()
        if _is_the_computer(gaps):
            fps = len(gaps) / _span_s(gaps)
            return (f"This computer has time for only {fps:.0f} pictures a second. Close other programs.",)
        step_s = median(gap.length_s for gap in gaps if not gap.passed_over)
        if step_s * _LEAST_FPS <= 1:
            return ()
        return (f"The camera gives only {1 / step_s:.0f} pictures a second. Add light.",)


def _span_s(gaps: Iterable[_Gap]) -> float:
    return sum(gap.length_s for gap in gaps)


def _is_the_computer(gaps: Sequence[_Gap]) -> bool:
    return _span_s(gap for gap in gaps if gap.passed_over) > _span_s(gaps) / 2

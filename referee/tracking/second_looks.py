"""The second looks at the spit piles that have been asked for. With a camera, play goes on until they come back."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future

from referee.rules import Side
from referee.table.observation import Observation, SecondLook, TableDetection
from referee.tracking.card_tracks import CardTracks
from referee.tracking.evidence import Evidence


class SecondLooks:
    def __init__(self, second_look: SecondLook | None, tracks: CardTracks) -> None:
        self._second_look, self._tracks = second_look, tracks
        self._asked: deque[tuple[Side, Future[Sequence[TableDetection]]]] = deque()

    def ask(self, side: Side, start_t: float, end_t: float) -> None:
        if self._second_look:
            self._asked.append((side, self._second_look(side, start_t, end_t)))

    @property
    def have_come(self) -> bool:
        return bool(self._asked) and self._asked[0][1].done()

    def take_in(self, seen: Observation) -> list[Evidence]:
        new_evidence = []
        while self.have_come:
            side, detections = self._asked.popleft()
            new_evidence += self._tracks.add_refinement(side, detections.result(), seen)
        return new_evidence

"""Following what each place shows, and turning that into evidence.

A reading counts once, however long it is cached: a track gives evidence when it starts, which grows to a limit, and
a light one for each further second.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from referee.rules import PLAYERS, SIDES, Card, Player, Side
from referee.table.observation import Observation, Place, TableDetection
from referee.tracking import odds
from referee.tracking.card_track import AGAIN_S, BLINK_S, MEMORY_S, PLAINLY, SURE, CardTrack
from referee.tracking.evidence import Evidence, Readings, Spot
from referee.tracking.hands import Hands
from referee.tracking.landings import Landings


class CardTracks:
    """Each method that takes something in returns the evidence that is new or revised."""

    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.readings = Readings()
        self.forget()

    def forget(self) -> None:
        """Earlier looks are about to be given again."""
        self.at: dict[Spot, list[CardTrack]] = defaultdict(list)
        """The recent tracks at each place, oldest first. The faces on the piles are in `landings`."""
        self.showing: dict[Spot, CardTrack] = {}
        """What each place last showed, for long enough to give evidence."""
        self.landings = Landings(self.showing, self._last_in_rows)
        self._handled_t: dict[Spot, float] = {}
        self._t = -math.inf

    def update(self, seen: Observation) -> list[Evidence]:
        gap_s, self._t = seen.t - self._t, seen.t
        places: list[tuple[Spot, Place]] = [((p, i), place) for p in PLAYERS for i, place in enumerate(seen.rows[p])]
        new_evidence = []
        for gone in [spot for spot in self.showing if not isinstance(spot, str) and not seen.rows[spot[0]]]:
            del self.showing[gone], self.at[gone]
        for spot, place in (*places, *seen.piles.items()):
            owners = PLAYERS if isinstance(spot, str) else spot[:1]
            if place.cover > 0.05 or gap_s > BLINK_S or any(self._hands.is_near(p, place.at_mm) for p in owners):
                self._handled_t[spot] = seen.t
            for detection in place.cards or ((None,) if place.bare else ()):
                if spot not in SIDES or detection is None or detection.chances is None:
                    new_evidence += self._follow(spot, detection, place, seen.t, min(gap_s, 0.1))
        return new_evidence + self.landings.update(seen, self.readings)

    def recap(self) -> list[Evidence]:
        """What the table shows, for a deal that starts from here. The rows come first."""
        self.readings, new_evidence = Readings(), []
        first_t = min((track.since for track in self.showing.values()), default=self._t)
        for track in sorted(self.showing.values(), key=lambda track: (track.spot in SIDES, track.since)):
            assert track.evidence
            t = max(first_t, track.evidence.t) if track.spot in SIDES else first_t
            track.evidence = replace(track.evidence, t=t, weight=track.weight, chances=track.chances, handled=True)
            self.readings.add(track.chances, track)
            new_evidence.append(track.evidence)
        return new_evidence

    def add_refinement(self, side: Side, detections: Sequence[TableDetection], seen: Observation) -> list[Evidence]:
        return self.landings.add_refinement(side, detections, seen, self.readings)

    def look_at_rows(self, seen: Observation) -> list[Evidence]:
        """Evidence from each place in the rows that shows something now, without waiting for its turn."""
        rows = [track for spot, track in self.showing.items() if spot not in SIDES]
        return [self._tell(track) for track in rows if track.last == seen.t > track.told_t + BLINK_S]

    def is_untouched(self, spot: Spot) -> bool:
        """No hand can have changed the place since it was last seen."""
        track = self.showing.get(spot)
        return track is not None and track.last >= self._handled_t.get(spot, -math.inf) - 0.1

    def last_seen_t(self, card: Card, before: float = math.inf) -> float:
        """When a pile last showed what may be that card, if it had shown it by `before`."""
        faces = (face for face in self.landings.faces if face.since < before)
        return max((face.last for face in faces if self.readings.may_be(face.chances, card)), default=-math.inf)

    def has_shown_since(self, card: Card, t: float) -> bool:
        """Over the piles, and with evidence of its own to say whether and when it landed."""
        return any(face.evidence and face.last > t and face.card == card for face in self.landings.faces)

    def laid_weight(self, card: Card) -> float:
        """The log of the odds that a card which has lately shown over a pile was laid there."""
        faces = (face for face in self.landings.faces if self.readings.is_named(face.card, card))
        return max((face.weight for face in faces), default=0.0)

    def in_row(self, card: Card, before: float) -> CardTrack | None:
        """Where a card last lay in a row."""
        names = self.readings.names_of(card)
        tracks = (each for each in self._in_rows() if each.since < before and each.card in names)
        return max(tracks, key=lambda track: (not track.was_held, track.last), default=None)

    def gone_from_row(self, player: Player, start: float, end: float) -> set[Card]:
        """The cards that were last seen in a player's row between two times."""
        lain = {track.card for track in self._in_rows() if track.spot[0] == player and not track.was_held}
        return {card for card, t in self._last_in_rows().items() if card in lain and start < t <= end}

    def _in_rows(self) -> list[CardTrack]:
        return [track for spot, tracks in self.at.items() if spot not in SIDES for track in tracks if track.evidence]

    def _last_in_rows(self) -> dict[Card, float]:
        lying = sorted(self._in_rows(), key=lambda track: track.last)
        return {track.card: track.last for track in lying if track.card and track.confidence > PLAINLY}

    def _follow(
        self, spot: Spot, detection: TableDetection | None, place: Place, t: float, dt_s: float
    ) -> list[Evidence]:
        track = self._track_for(spot, detection, t)
        if detection and detection.chances and (detection is not track.detection or not track.chances):
            track.read(detection)
            if track.weight > odds.GLIMPSE / 4:
                self.readings.add(track.chances, track)
        was_hidden, track.last = t - track.last > BLINK_S, t
        track.grow(detection, place, dt_s)
        if track.evidence is None:
            return [self._tell(track)] if track.weight > odds.GLIMPSE else []
        is_due = was_hidden or t - track.told_t > AGAIN_S or self.showing[spot].last < t - BLINK_S
        return [self._tell(track), *track.revise_evidence()] if is_due else track.revise_evidence()

    def _track_for(self, spot: Spot, detection: TableDetection | None, t: float) -> CardTrack:
        """A card that was named can be known again after it was hidden. Anything else must follow straight on."""
        tracks, shown = self.at[spot], self.showing.get(spot)
        for track in reversed(tracks):
            is_named = detection is not None and detection.card is not None and detection.card == track.card
            was_gone = any(other.since > track.last and other.shows != track.shows for other in tracks)
            is_recent = (track is shown and (is_named or not was_gone)) or t - track.last < (
                AGAIN_S if is_named else BLINK_S
            )
            if is_recent and (track.last < t or track.since == t) and track.matches(detection):
                return track
        tracks[:] = [track for track in tracks[-7:] if t - track.last < MEMORY_S or track is shown]
        tracks.append(CardTrack(spot, t, t, detection))
        return tracks[-1]

    def _tell(self, track: CardTrack) -> Evidence:
        spot, again = track.spot, track.evidence is not None
        t, weight = (track.last, min(track.weight, odds.AGAIN)) if again else (track.since, track.weight)
        others = (each for each in self.at[spot] if each is not track and each.since < t and each.weight > odds.GLIMPSE)
        after = max([*(min(each.last, t) for each in others), track.told_t if again else -math.inf])
        evidence = Evidence(t, track.shows, spot, weight, track.chances, after, is_repeat=again)
        evidence.is_echo = again and track.confidence < SURE
        evidence.handled = self._handled_t.get(spot, -math.inf) >= after - 0.2
        track.evidence, track.told_t, self.showing[spot] = track.evidence or evidence, track.last, track
        return evidence

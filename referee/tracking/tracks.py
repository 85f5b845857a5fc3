"""Following what each place shows, and turning that into clues.

A reading counts once, however long it is cached: a track gives one clue when it starts, which grows to a limit, and
a light one for each further second.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from referee.observation import Observation, Place, Sight
from referee.rules import PLAYERS, SIDES, Card, Player, Side
from referee.tracking import odds
from referee.tracking.clues import Clue, Readings, Spot
from referee.tracking.hands import Hands
from referee.tracking.landings import Landings
from referee.tracking.track import AGAIN_S, BLINK_S, MEMORY_S, PLAINLY, SURE, Track


class Tracks:
    """Each method that takes something in returns the clues that are new or revised."""

    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.readings = Readings()
        self.forget()

    def forget(self) -> None:
        """Earlier looks are about to be given again."""
        self.at: dict[Spot, list[Track]] = defaultdict(list)
        """The recent tracks at each place, oldest first. The faces on the piles are in `landings`."""
        self.showing: dict[Spot, Track] = {}
        """What each place last showed, for long enough to give a clue."""
        self.landings = Landings(self.showing, self._last_in_rows)
        self._handled_t: dict[Spot, float] = {}
        self._t = -math.inf

    def update(self, seen: Observation) -> list[Clue]:
        gap_s, self._t = seen.t - self._t, seen.t
        places: list[tuple[Spot, Place]] = [((p, i), place) for p in PLAYERS for i, place in enumerate(seen.rows[p])]
        clues = []
        for gone in [spot for spot in self.showing if not isinstance(spot, str) and not seen.rows[spot[0]]]:
            del self.showing[gone], self.at[gone]
        for spot, place in (*places, *seen.piles.items()):
            owners = PLAYERS if isinstance(spot, str) else spot[:1]
            if place.cover > 0.05 or gap_s > BLINK_S or any(self._hands.is_near(p, place.at_mm) for p in owners):
                self._handled_t[spot] = seen.t
            for sight in place.cards or ((None,) if place.bare else ()):
                if spot not in SIDES or sight is None or sight.chances is None:
                    clues += self._follow(spot, sight, place, seen.t, min(gap_s, 0.1))
        return clues + self.landings.update(seen, self.readings)

    def recap(self) -> list[Clue]:
        """What the table shows, for a deal that starts from here. The rows come first."""
        self.readings, clues = Readings(), []
        first_t = min((track.since for track in self.showing.values()), default=self._t)
        for track in sorted(self.showing.values(), key=lambda track: (track.spot in SIDES, track.since)):
            assert track.clue
            t = max(first_t, track.clue.t) if track.spot in SIDES else first_t
            track.clue = replace(track.clue, t=t, weight=track.weight, chances=track.chances, handled=True)
            self.readings.add(track.chances, track)
            clues.append(track.clue)
        return clues

    def add_study(self, side: Side, sights: Sequence[Sight], seen: Observation) -> list[Clue]:
        return self.landings.add_study(side, sights, seen, self.readings)

    def look_at_rows(self, seen: Observation) -> list[Clue]:
        """A clue for each place in the rows that shows something now, without waiting for its turn."""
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
        """Over the piles, and with a clue of its own to say whether and when it landed."""
        return any(face.clue and face.last > t and face.card == card for face in self.landings.faces)

    def laid_weight(self, card: Card) -> float:
        """The log of the odds that a card which has lately shown over a pile was laid there."""
        faces = (face for face in self.landings.faces if self.readings.is_named(face.card, card))
        return max((face.weight for face in faces), default=0.0)

    def in_row(self, card: Card, before: float) -> Track | None:
        """Where a card last lay in a row."""
        tracks = (each for each in self._in_rows() if self.readings.is_named(each.card, card) and each.since < before)
        return max(tracks, key=lambda track: (not track.was_held, track.last), default=None)

    def gone_from_row(self, player: Player, start: float, end: float) -> set[Card]:
        """The cards that were last seen in a player's row between two times."""
        lain = {track.card for track in self._in_rows() if track.spot[0] == player and not track.was_held}
        return {card for card, t in self._last_in_rows().items() if card in lain and start < t <= end}

    def _in_rows(self) -> list[Track]:
        return [track for spot, tracks in self.at.items() if spot not in SIDES for track in tracks if track.clue]

    def _last_in_rows(self) -> dict[Card, float]:
        lying = sorted(self._in_rows(), key=lambda track: track.last)
        return {track.card: track.last for track in lying if track.card and track.confidence > PLAINLY}

    def _follow(self, spot: Spot, sight: Sight | None, place: Place, t: float, dt_s: float) -> list[Clue]:
        track = self._track_for(spot, sight, t)
        if sight and sight.chances and (sight is not track.sight or not track.chances):
            track.read(sight)
            if track.weight > odds.GLIMPSE / 4:
                self.readings.add(track.chances, track)
        was_hidden, track.last = t - track.last > BLINK_S, t
        track.grow(sight, place, dt_s)
        if track.clue is None:
            return [self._tell(track)] if track.weight > odds.GLIMPSE else []
        is_due = was_hidden or t - track.told_t > AGAIN_S or self.showing[spot].last < t - BLINK_S
        return [self._tell(track), *track.revise_clue()] if is_due else track.revise_clue()

    def _track_for(self, spot: Spot, sight: Sight | None, t: float) -> Track:
        """A card that was named can be known again after it was hidden. Anything else must follow straight on."""
        tracks, shown = self.at[spot], self.showing.get(spot)
        for track in reversed(tracks):
            is_named = sight is not None and sight.card is not None and sight.card == track.card
            was_gone = any(other.since > track.last and other.shows != track.shows for other in tracks)
            is_recent = (track is shown and (is_named or not was_gone)) or t - track.last < (
                AGAIN_S if is_named else BLINK_S
            )
            if is_recent and (track.last < t or track.since == t) and track.matches(sight):
                return track
        tracks[:] = [track for track in tracks[-7:] if t - track.last < MEMORY_S or track is shown]
        tracks.append(Track(spot, t, t, sight))
        return tracks[-1]

    def _tell(self, track: Track) -> Clue:
        spot, again = track.spot, track.clue is not None
        t, weight = (track.last, min(track.weight, odds.AGAIN)) if again else (track.since, track.weight)
        others = (each for each in self.at[spot] if each is not track and each.since < t and each.weight > odds.GLIMPSE)
        after = max([*(min(each.last, t) for each in others), track.told_t if again else -math.inf])
        clue = Clue(t, track.shows, spot, weight, track.chances, after, is_repeat=again)
        clue.is_echo = again and track.confidence < SURE
        clue.handled = self._handled_t.get(spot, -math.inf) >= after - 0.2
        track.clue, track.told_t, self.showing[spot] = track.clue or clue, track.last, track
        return clue

"""Following what each place shows from look to look, and turning that into clues.

A reading counts once, however long it is cached: a track gives one clue when it starts, which grows to a limit, and
a light one for each further second.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from referee.observation import Chances, Observation, Place, Point, Sight
from referee.rules import SIDES, Card, Side
from referee.tracking import odds
from referee.tracking.clues import Clue, Readings, Shows, Spot
from referee.tracking.hands import GRIP_MM, Hands, Trail

_SAME_MM, _SAME_DEG = 14.0, 25.0
"""Under fingers, the outline of a card that lies still wanders this much. In plain view, half as much."""
_NAMED, _RUNNER_UP = 0.35, 0.08
"""Two readings that are both this sure, and differ, are of two cards, unless one gives the other that chance."""
_HESITATION_S, _LONGEST_HOLD_S = 2.3, 3.0
"""A card that lies still for longer than the first has been laid, though no hand was seen to leave it."""
_PLAINLY, _SURE = 0.8, 0.9
_BLINK_S = 0.3
_AGAIN_S = 1.0
_STEP = 1.4
"""A clue is revised when it has grown by this much. Each revision runs the search again from there."""
_DRAWN_BACK_MM, _FINGERS_MM, _OUT_OF_REACH_MM = 35.0, 52.0, 135.0
_TOUCH_MM, _ALONE_MM = 15.0, 75.0
_BESIDE_MM = 45.0
"""Two cards whose middles are this far apart can both look uncovered."""
_ON_PILE_MM, _OFF_PILE_PER_MM = 55.0, 0.1


@dataclass(eq=False, slots=True)
class Track:
    """One thing that shows at one place: a card lying in one way, or the bare table."""

    spot: Spot
    shows: Shows
    since: float
    last: float
    sight: Sight | None = None
    chances: Chances = ()
    weight: float = 0.0
    clue: Clue | None = None
    told_t: float = 0.0
    carriers: dict[Trail, float] = field(default_factory=dict)
    """The hands that may have brought it, and how near each has been."""
    let_go_t: float | None = None

    @property
    def card(self) -> Card | None:
        return self.chances[0][0] if self.chances else None

    @property
    def confidence(self) -> float:
        return self.chances[0][1] if self.chances else 0.0

    def matches(self, sight: Sight | None) -> bool:
        mine = self.sight
        if sight is None or mine is None:
            return sight is mine
        if (sight.chances is None) != (mine.chances is None):
            return False
        if sight.card != self.card and min(sight.confidence, self.confidence) > _NAMED:
            surer, other = (
                (sight.chances, self.chances) if sight.confidence > self.confidence else (self.chances, sight.chances)
            )
            if dict(other or ()).get(surer[0][0], 0.0) < _RUNNER_UP:  # type: ignore[index]
                return False
        turned = abs((sight.turn_deg - mine.turn_deg + 90) % 180 - 90)
        in_plain_view = min(sight.arm_gap_mm, mine.arm_gap_mm) > _TOUCH_MM
        slack = 0.5 if in_plain_view and min(sight.confidence, self.confidence) > _SURE else 1.0
        return math.dist(sight.at_mm, mine.at_mm) < slack * _SAME_MM and turned < slack * _SAME_DEG


class Tracks:
    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.readings = Readings()
        self.at: dict[Spot, list[Track]] = {}
        """The recent tracks at each place, oldest first."""
        self.showing: dict[Spot, Track] = {}
        """What each place last showed, for long enough to give a clue."""
        self._handled_t: dict[Spot, float] = {}
        self._clues: list[Clue] = []
        self._t = -math.inf

    def update(self, seen: Observation) -> list[Clue]:
        """The clues that are new or revised."""
        gap_s, self._t = seen.t - self._t, seen.t
        for player, row in seen.rows.items():
            for index, place in enumerate(row):
                if place.cover > 0.05 or gap_s > _BLINK_S or self._hands.is_near(player, place.at_mm):
                    self._handled_t[player, index] = seen.t
                self._follow((player, index), place, seen, min(gap_s, 0.1))
        for side, place in seen.piles.items():
            if place.cover > 0.05 or gap_s > _BLINK_S or any(self._hands.is_near(p, place.at_mm) for p in seen.rows):
                self._handled_t[side] = seen.t
            self._follow(side, place, seen, min(gap_s, 0.1))
            if place.changed:
                self._note_change(side, place, seen)
        clues, self._clues = self._clues, []
        return clues

    def recap(self) -> list[Clue]:
        """What the table shows, for a deal that starts from here. The rows come first."""
        self.readings = Readings()
        tracks = sorted(self.showing.values(), key=lambda track: (track.spot in SIDES, track.since))
        for track in tracks:
            assert track.clue
            track.clue = replace(
                track.clue,
                t=track.since,
                weight=max(track.clue.weight, track.weight),
                chances=track.chances,
                handled=True,
            )
            if track.chances:
                self.readings.add(track.chances, (track.spot, track.since))
        first_t = min(track.since for track in tracks)
        for track in tracks:
            if track.clue and track.spot not in SIDES:
                track.clue.t = first_t
        return [track.clue for track in tracks if track.clue]

    def add_study(self, side: Side, sights: Sequence[Sight], seen: Observation) -> list[Clue]:
        """Take in a second look at a pile: better readings of the cards that were seen, and any that were not."""
        for sight in sights:
            t, tracks = sight.read_t, self.at.setdefault(side, [])
            then = [track for track in tracks if track.since <= t + _BLINK_S and track.last >= t - _AGAIN_S]
            if track := next((track for track in then if track.card == sight.card or track.matches(sight)), None):
                self._read(track, sight)
                self._revise(track)
            elif sight.chances:
                self.readings.add(sight.chances, side)
                weight = odds.MOST_TOUCHED * sight.confidence * sight.on_top
                clue = self._clue_for(Track(side, "face", t, t, sight, sight.chances, weight), seen)
                self._clues.append(replace(clue, in_rows={}))
        clues, self._clues = self._clues, []
        return clues

    def look_at_rows(self, seen: Observation) -> list[Clue]:
        """A clue for each place in the rows that shows something now, without waiting for its turn."""
        for spot, track in list(self.showing.items()):
            if spot not in SIDES and track.last == seen.t and track.told_t < seen.t - _BLINK_S:
                self._tell(track, self._clue_for(track, seen, again=True))
        clues, self._clues = self._clues, []
        return clues

    def is_untouched(self, spot: Spot) -> bool:
        """No hand can have changed the place since it was last seen."""
        track = self.showing.get(spot)
        return track is not None and track.last >= self._handled_t.get(spot, -math.inf) - 0.1

    def held_until(self, card: Card, t: float) -> float:
        """When the hand that brought a card to a pile at `t` let go of it, or was last seen with it."""
        until = t
        tracks = (track for track in self._on_piles(card) if track.last >= t)
        for track in sorted(tracks, key=lambda track: track.since):
            if track.since > until + _AGAIN_S or (track.let_go_t is None and track.weight > odds.MOST_TOUCHED):
                break
            until = track.let_go_t or min(track.last, t + _LONGEST_HOLD_S)
            if track.let_go_t:
                break
        return max(t, until)

    def in_row(self, card: Card, before: float) -> Track | None:
        """Where a card last lay in a row."""
        tracks = (track for spot, tracks in self.at.items() if spot not in SIDES for track in tracks if track.clue)
        return max(
            (each for each in tracks if self.readings.is_named(each.card, card) and each.since < before),
            key=lambda each: (each.weight > odds.MOST_TOUCHED, each.last),
            default=None,
        )

    def has_lain(self, card: Card, t: float) -> bool:
        """That card was seen to lie on a pile with no hand holding it, since about that time."""
        return any(
            (track.let_go_t and track.weight > odds.MOST_TOUCHED) or track.last - track.since > _HESITATION_S
            for track in self._on_piles(card)
            if track.last > t and track.weight > odds.HELD + 1
        )

    def _on_piles(self, card: Card) -> list[Track]:
        return [track for side in SIDES for track in self.at.get(side, ()) if self.readings.is_named(track.card, card)]

    def last_seen_t(self, card: Card) -> float:
        tracks = (track for each in SIDES for track in self.at.get(each, ()))
        return max((track.last for track in tracks if self.readings.may_be(track.chances, card)), default=-math.inf)

    def _follow(self, spot: Spot, place: Place, seen: Observation, dt_s: float) -> None:
        t, tracks = seen.t, self.at.setdefault(spot, [])
        sights: Sequence[Sight | None] = place.cards or ((None,) if place.bare else ())
        for sight in sights:
            track = self._continued(tracks, sight, t)
            if track is None:
                track = Track(
                    spot, "bare" if sight is None else "back" if sight.chances is None else "face", t, t, sight
                )
                if spot in SIDES and sight:
                    track.carriers = dict.fromkeys(self._hands.carriers(sight.at_mm), math.inf)
                    track.weight = odds.HELD
                tracks[:] = [each for each in tracks[-7:] if t - each.last < 10 or each is self.showing.get(spot)]
                tracks.append(track)
            if sight and sight.chances and (sight is not track.sight or not track.chances):
                self._read(track, sight)
            was_hidden, track.last = t - track.last > _BLINK_S, t
            most = odds.MOST_ON_PILE if spot in SIDES and sight else odds.MOST_IN_ROW
            if track.weight < most:
                track.weight = min(most, self._grown(track, sight, place, dt_s))
            if track.clue is None:
                if track.weight >= (odds.HELD if spot in SIDES and sight else 1.5):
                    self._tell(track, self._clue_for(track, seen))
                    if spot in SIDES and track.chances:
                        self._note_wavering(track)
            elif was_hidden or t - track.told_t > _AGAIN_S or (self.showing[spot].last < t - _BLINK_S):
                self._tell(track, self._clue_for(track, seen, again=True))
            self._revise(track)

    def _note_change(self, side: Side, place: Place, seen: Observation) -> None:
        """A pile that looks different is a clue of its own, unless it shows a card that is plainly on top."""
        shown = self.showing.get(side)
        if shown and not any(sight.confidence * sight.on_top > _PLAINLY for sight in place.cards):
            after = max(track.last for track in self.at[side] if track.last < seen.t or track is shown) - _AGAIN_S
            self._clues.append(
                Clue(seen.t, "change", side, odds.CHANGED, after=after, off_pile={side: 0.0}, in_rows=self._in_rows())
            )

    def _in_rows(self) -> dict[Card, float]:
        lying = (each for spot, tracks in self.at.items() if spot not in SIDES for each in tracks if each.clue)
        return {
            each.chances[0][0]: each.last
            for each in sorted(lying, key=lambda each: each.last)
            if each.confidence > _PLAINLY
        }

    def _note_wavering(self, track: Track) -> None:
        """A card that moves under a hand, and was never let go, had not been laid."""
        for each in self.at[track.spot]:
            was_held = each.let_go_t is None and each.weight < odds.MOST_TOUCHED and track.since - each.last < _AGAIN_S
            if (
                each is not track
                and each.clue
                and each.card == track.card
                and was_held
                and each.last < track.since
                and each.clue.weight > 0
            ):
                each.clue.weight = each.weight = odds.WAVERED
                self._clues.append(each.clue)

    def _continued(self, tracks: list[Track], sight: Sight | None, t: float) -> Track | None:
        """A card that was named can be known again after it was hidden. Anything else must follow straight on."""
        for track in reversed(tracks):
            named = sight is not None and sight.card is not None and sight.card == track.card
            recent = t - track.last < (_AGAIN_S if named else _BLINK_S) or track is self.showing.get(track.spot)
            if recent and track.last < t + (track.since == t) and track.matches(sight):
                return track
        return None

    def _read(self, track: Track, sight: Sight) -> None:
        """A better view outweighs any number of poor ones."""
        assert sight.chances
        if sight.confidence > track.confidence:
            track.chances, track.sight = sight.chances, sight
        elif track.sight and track.sight.arm_gap_mm <= _TOUCH_MM < sight.arm_gap_mm:
            track.sight = sight
        if track.weight > odds.HELD or track.spot in SIDES:
            self.readings.add(track.chances, (track.spot, track.since))

    def _grown(self, track: Track, sight: Sight | None, place: Place, dt_s: float) -> float:
        if sight is None:
            return track.weight + odds.IN_ROW_PER_S * dt_s * (1 - place.cover) ** 4
        quality = sight.on_top**2 * (1.0 if sight.chances is None else max(0.2, track.confidence))
        if track.spot not in SIDES:
            grown = track.weight + odds.IN_ROW_PER_S * dt_s * quality * (1 - sight.cover) ** 2
            return grown if sight.arm_gap_mm > _TOUCH_MM else max(track.weight, min(grown, odds.MOST_TOUCHED))
        if track.carriers and all(list(self._drawn_back(track, sight.at_mm))):
            track.let_go_t = track.let_go_t or track.last
            return track.weight + odds.LET_GO_PER_S * dt_s * quality
        return track.weight + odds.ALONE_PER_S * dt_s * quality * min(1.0, sight.arm_gap_mm / _ALONE_MM) ** 4

    def _drawn_back(self, track: Track, at_mm: Point) -> Iterator[bool]:
        for trail, nearest_mm in track.carriers.items():
            away_mm = math.dist(trail.steps[-1].tip_mm, at_mm)
            recent = (math.dist(step.tip_mm, at_mm) for step in trail.between(track.since - 0.6, track.since))
            track.carriers[trail] = nearest_mm = min(
                away_mm, nearest_mm if nearest_mm < math.inf else min(recent, default=away_mm)
            )
            # A quick hand can be out of sight by the next look.
            gone = trail.steps[-1].t < track.last - 0.05 and away_mm > _FINGERS_MM
            if trail.steps[-1].t < track.last - 0.05 and self._hands.has_moved_off(trail, at_mm):
                away_mm = math.inf
            yield away_mm > _OUT_OF_REACH_MM or (away_mm > nearest_mm + _DRAWN_BACK_MM and (gone or away_mm > GRIP_MM))

    def _clue_for(self, track: Track, seen: Observation, again: bool = False) -> Clue:
        spot, sight = track.spot, track.sight
        t = track.last if again else track.since
        others = [each for each in self.at[spot] if each is not track and each.clue and each.since < t]
        settled = [min(each.last, t) for each in others if each.weight > odds.HELD + 1]
        after = max([*settled, track.told_t if again else -math.inf])
        clue = Clue(
            t, track.shows, spot, min(track.weight, odds.AGAIN) if again else track.weight, track.chances, after
        )
        clue.is_echo = again and track.confidence < _SURE
        clue.handled = self._handled_t.get(spot, -math.inf) >= after - 0.2
        if isinstance(spot, str) and sight:
            away_mm = {side: math.dist(sight.at_mm, pile.at_mm) for side, pile in seen.piles.items()}
            costs = {side: max(0.0, mm - _ON_PILE_MM) * _OFF_PILE_PER_MM for side, mm in away_mm.items()}
            nearer = {side: 0.06 * (away_mm[side] - min(away_mm.values())) for side in SIDES}
            clue.off_pile = {side: cost + nearer[side] for side, cost in costs.items() if cost < 6 or side == spot}
            latest = {
                each.card: each
                for side in SIDES
                for each in self.at.get(side, ())
                if each.card and each.sight and each is not track
            }
            clue.beside = frozenset(
                card
                for card, each in latest.items()
                if (again and each.last >= t) or math.dist(each.sight.at_mm, sight.at_mm) > _BESIDE_MM  # type: ignore[union-attr]
            )
            clue.in_rows = self._in_rows()
            clue.fingers_mm = {player: self._hands.nearest_mm(player, sight.at_mm, t) for player in seen.rows}
            twin = latest.get(track.card) if track.card and not again else None
            clue.moved = twin is not None and twin.weight > odds.MOST_TOUCHED
        return clue

    def _tell(self, track: Track, clue: Clue) -> None:
        # The first clue stands for the card's arrival, so that is the one that goes on growing.
        track.clue = track.clue or clue
        track.told_t = track.last
        self.showing[track.spot] = track
        self._clues.append(clue)

    def _revise(self, track: Track) -> None:
        clue = track.clue
        if clue is None:
            return
        weight = track.weight
        if track.let_go_t and track.let_go_t > clue.t + _AGAIN_S / 2 and clue.weight < odds.MOST_TOUCHED:
            # Another card may have landed while this one was held, so the evidence belongs to the later moment.
            clue = track.clue = replace(clue, t=track.let_go_t, weight=0.0)
        was = clue.chances[0] if clue.chances else None
        surer = was is not None and (was[0] != track.card or 1 - track.confidence < 0.4 * (1 - was[1]) - 0.002)
        if (surer and weight > 0) or weight > clue.weight + _STEP:
            clue.weight, clue.chances = max(weight, clue.weight), track.chances
            self._clues.append(clue)

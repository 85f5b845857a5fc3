"""Following what each place shows, and turning that into clues.

A reading counts once, however long it is cached: a track gives one clue when it starts, which grows to a limit, and
a light one for each further second.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from referee.observation import Observation, Place, Sight
from referee.rules import PLAYERS, SIDES, Card, Player, Side
from referee.tracking import arrivals, odds
from referee.tracking.clues import Clue, Readings, Spot
from referee.tracking.hands import Hands
from referee.tracking.landing import PRESSED_MM, touched_t
from referee.tracking.track import PLAINLY, SURE, Track

_BLINK_S, _AGAIN_S, _LONGEST_HOLD_S, _MEMORY_S = 0.3, 1.0, 3.0, 10.0
_STEP = 1.4
"""A clue is revised when it has grown by this much. Each revision runs the search again from there."""
_BESIDE_MM = 45.0
"""Two cards whose middles are this far apart can both look uncovered."""


class Tracks:
    """Each method that takes something in returns the clues that are new or revised."""

    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.readings = Readings()
        self.at: dict[Spot, list[Track]] = defaultdict(list)
        """The recent tracks at each place, oldest first."""
        self.showing: dict[Spot, Track] = {}
        """What each place last showed, for long enough to give a clue."""
        self._only_studied: list[Track] = []
        """Cards on the piles that only a second look found."""
        self._handled_t: dict[Spot, float] = {}
        self._t = -math.inf

    def forget(self) -> None:
        """Earlier looks are about to be given again."""
        self.at, self.showing, self._only_studied, self._handled_t, self._t = defaultdict(list), {}, [], {}, -math.inf

    def update(self, seen: Observation) -> list[Clue]:
        gap_s, self._t = seen.t - self._t, seen.t
        places: list[tuple[Spot, Place]] = [((p, i), place) for p in PLAYERS for i, place in enumerate(seen.rows[p])]
        clues = []
        for gone in [spot for spot in self.showing if not isinstance(spot, str) and not seen.rows[spot[0]]]:
            del self.showing[gone], self.at[gone]
        for spot, place in (*places, *seen.piles.items()):
            owners = PLAYERS if isinstance(spot, str) else spot[:1]
            if place.cover > 0.05 or gap_s > _BLINK_S or any(self._hands.is_near(p, place.at_mm) for p in owners):
                self._handled_t[spot] = seen.t
            for sight in place.cards or ((None,) if place.bare else ()):
                clues += self._follow(spot, sight, place, seen, min(gap_s, 0.1))
            if place.changed and isinstance(spot, str):
                clues += self._change(spot, place, seen.t)
            if isinstance(spot, str) and not all(seen.rows.values()):
                clues += arrivals.revise(self.at[spot], place, self.readings, seen.t)
        return clues

    def recap(self) -> list[Clue]:
        """What the table shows, for a deal that starts from here. The rows come first."""
        self.readings, clues = Readings(), []
        first_t = min((track.since for track in self.showing.values()), default=self._t)
        for track in sorted(self.showing.values(), key=lambda track: (track.spot in SIDES, track.since)):
            assert track.clue
            t = track.since if track.spot in SIDES else first_t
            track.clue = replace(track.clue, t=t, weight=track.weight, chances=track.chances, handled=True)
            self.readings.add(track.chances, track)
            clues.append(track.clue)
        return clues

    def add_study(self, side: Side, sights: Sequence[Sight], seen: Observation) -> list[Clue]:
        """Take in a second look at a pile: better readings of the cards that were seen, and any that were not."""
        clues = []
        for sight in sights:
            t = sight.read_t
            then = (track for track in self.at[side] if track.since <= t + _BLINK_S and track.last >= t - _AGAIN_S)
            missed = Track(side, t, t, sight, weight=odds.MOST_TOUCHED * sight.confidence * sight.on_top)
            track = next((track for track in then if track.card == sight.card or track.matches(sight)), missed)
            track.read(sight)
            self.readings.add(track.chances, side if track is missed else track)
            self._only_studied = [*self._only_studied[-5:], missed] if track is missed else self._only_studied
            clues += [replace(self._clue_for(track, seen), in_rows={})] if track is missed else _revised(track)
        return clues

    def look_at_rows(self, seen: Observation) -> list[Clue]:
        """A clue for each place in the rows that shows something now, without waiting for its turn."""
        rows = [track for spot, track in self.showing.items() if spot not in SIDES]
        return [self._tell(track, seen) for track in rows if track.last == seen.t > track.told_t + _BLINK_S]

    def is_untouched(self, spot: Spot) -> bool:
        """No hand can have changed the place since it was last seen."""
        track = self.showing.get(spot)
        return track is not None and track.last >= self._handled_t.get(spot, -math.inf) - 0.1

    def held_until(self, card: Card, t: float) -> float:
        """When the hand that brought a card to a pile at `t` let go of it, or was last seen with it."""
        until = t
        for track in sorted(self._on_piles(card, t), key=lambda track: track.since):
            if track.since > until + _AGAIN_S or not (track.let_go_t or track.was_held):
                break
            until = track.let_go_t or min(track.last, t + _LONGEST_HOLD_S)
            if track.let_go_t:
                break
        return max(t, until)

    def landed_t(self, card: Card, t: float) -> float:
        """When a card that came to a pile at `t` touched it."""
        until = self.held_until(card, t)
        looks = (look for track in self._on_piles(card, t) for look in track.looks if t - _BLINK_S < look.t <= until)
        return max(t, touched_t(sorted(looks, key=attrgetter("t")), until))

    def came_to_rest_t(self, card: Card, t: float) -> float:
        """When a card that was first over a pile at `t` took up the place in which it was let go, or was last seen."""
        tracks = [each for each in self._on_piles(card, t) if each.since < t + _LONGEST_HOLD_S and each.looks]
        if not tracks:
            return t
        looks = sorted((look for each in tracks for look in each.looks), key=attrgetter("t"))
        let_go_t = min((each.let_go_t for each in tracks if each.let_go_t and each.has_lain), default=math.inf)
        rests_at = next((look for look in looks if look.t >= let_go_t), looks[-1]).sight.at_mm
        first = next(look for look in looks if math.dist(look.sight.at_mm, rests_at) < PRESSED_MM)
        # One that was there when it first showed may have lain hidden.
        return t if first is looks[0] else max(t, first.t)

    def may_be_held(self, card: Card, since: float) -> bool:
        """It has shown over a pile since then, but either never kept still, or still shows and was never let go."""
        tracks = self._on_piles(card, since)
        shows = any(track.last > self._t - _BLINK_S for track in tracks)
        return bool(tracks) and not any(track.has_lain if shows else track.has_rested for track in tracks)

    def has_lain(self, card: Card, t: float) -> bool:
        """That card was seen to lie on a pile with no hand holding it, since about that time."""
        return any(track.has_lain for track in self._on_piles(card, t))

    def last_seen_t(self, card: Card, before: float = math.inf) -> float:
        """When a pile last showed what may be that card, if it had shown it by `before`."""
        tracks = (*self.at["left"], *self.at["right"], *self._only_studied)
        alike = (track for track in tracks if track.since < before and self.readings.may_be(track.chances, card))
        return max((track.last for track in alike), default=-math.inf)

    def in_row(self, card: Card, before: float) -> Track | None:
        """Where a card last lay in a row."""
        tracks = (each for each in self._in_rows() if self.readings.is_named(each.card, card) and each.since < before)
        return max(tracks, key=lambda track: (not track.was_held, track.last), default=None)

    def gone_from_row(self, player: Player, start: float, end: float) -> set[Card]:
        """The cards that were last seen in a player's row between two times."""
        lain = {track.card for track in self._in_rows() if track.spot[0] == player and not track.was_held}
        return {card for card, t in self._last_in_rows().items() if card in lain and start < t <= end}

    def _on_piles(self, card: Card, t: float) -> list[Track]:
        tracks = (track for side in SIDES for track in self.at[side] if track.last >= t)
        return [track for track in tracks if self.readings.is_named(track.card, card)]

    def _in_rows(self) -> list[Track]:
        return [track for spot, tracks in self.at.items() if spot not in SIDES for track in tracks if track.clue]

    def _last_in_rows(self) -> dict[Card, float]:
        lying = sorted(self._in_rows(), key=lambda track: track.last)
        return {track.card: track.last for track in lying if track.card and track.confidence > PLAINLY}

    def _follow(self, spot: Spot, sight: Sight | None, place: Place, seen: Observation, dt_s: float) -> list[Clue]:
        t, track = seen.t, self._track_for(spot, sight, seen.t)
        if sight and sight.chances and (sight is not track.sight or not track.chances):
            track.read(sight)
            if track.weight > odds.HELD or track.is_on_pile:
                self.readings.add(track.chances, track)
        was_hidden, track.last = t - track.last > _BLINK_S, t
        track.grow(sight, place, self._hands, dt_s)
        if track.clue is None:
            is_due = track.is_on_pile or track.weight > odds.GLIMPSE
            return [self._tell(track, seen), *self._wavered(track, all(seen.rows.values()))] if is_due else []
        is_due = was_hidden or t - track.told_t > _AGAIN_S or self.showing[spot].last < t - _BLINK_S
        return [self._tell(track, seen), *_revised(track)] if is_due else _revised(track)

    def _track_for(self, spot: Spot, sight: Sight | None, t: float) -> Track:
        """A card that was named can be known again after it was hidden. Anything else must follow straight on."""
        tracks, shown = self.at[spot], self.showing.get(spot)
        for track in reversed(tracks):
            is_named = sight is not None and sight.card is not None and sight.card == track.card
            was_gone = any(other.since > track.last and other.shows != track.shows for other in tracks)
            is_recent = (track is shown and (is_named or not was_gone)) or t - track.last < (
                _AGAIN_S if is_named else _BLINK_S
            )
            if (
                is_recent
                and (track.last < t or track.since == t)
                and track.matches(sight)
                and track.weight > odds.VANISHED
            ):
                return track
        tracks[:] = [track for track in tracks[-7:] if t - track.last < _MEMORY_S or track is shown]
        tracks.append(Track.begin(spot, sight, self._hands))
        return tracks[-1]

    def _change(self, side: Side, place: Place, t: float) -> list[Clue]:
        """A pile that looks different is a clue of its own, unless it shows a card that is plainly on top."""
        shown = self.showing.get(side)
        if not shown or any(sight.confidence * sight.on_top > PLAINLY for sight in place.cards):
            return []
        after = max((track.last for track in self.at[side] if track.last < t or track is shown), default=t) - _AGAIN_S
        return [Clue(t, "change", side, odds.CHANGED, after=after, off_pile={side: 0.0}, in_rows=self._last_in_rows())]

    def _wavered(self, track: Track, has_rows: bool) -> list[Clue]:
        """A card that moves under a hand, and was never let go, had not been laid."""
        clues = []
        for each in self.at[track.spot] if track.is_on_pile else ():
            just_before = each.card == track.card and 0 < track.since - each.last < _AGAIN_S
            if just_before and each.was_held and each.clue and each.clue.weight > 0:
                # The cost of dismissing a card from no row passes to its newest sight.
                each.clue.weight = each.weight = odds.WAVERED * (not each.clue.is_newcomer or has_rows)
                each.clue.is_newcomer = False
                clues.append(each.clue)
        return clues

    def _namesakes(self, track: Track) -> list[Track]:
        return [each for side in SIDES for each in self.at[side] if each is not track and each.card == track.card]

    def last_newcomer_t(self, before: float, but_for: Card) -> float:
        """When a card other than that one was last brought to the piles."""
        clues = (track.clue for side in SIDES for track in self.at[side] if track.clue and track.card != but_for)
        sure = (clue for clue in clues if clue.is_newcomer and clue.chances and clue.chances[0][1] > PLAINLY)
        return max((clue.t for clue in sure if clue.t < before), default=-math.inf)

    def _tell(self, track: Track, seen: Observation) -> Clue:
        clue = self._clue_for(track, seen)
        track.clue, track.told_t, self.showing[track.spot] = track.clue or clue, track.last, track
        return clue

    def _clue_for(self, track: Track, seen: Observation) -> Clue:
        spot, again, has_rows = track.spot, track.clue is not None, all(seen.rows.values())
        t, weight = (track.last, min(track.weight, odds.AGAIN)) if again else (track.since, track.weight)
        others = (each for each in self.at[spot] if each is not track and each.since < t and each.weight > odds.GLIMPSE)
        after = max([*(min(each.last, t) for each in others), track.told_t if again else -math.inf])
        clue = Clue(t, track.shows, spot, weight, track.chances, after, is_echo=again and track.confidence < SURE)
        clue.handled = self._handled_t.get(spot, -math.inf) >= after - 0.2
        if track.sight and isinstance(spot, str):
            at_mm = track.sight.at_mm
            latest = {each.card: each for side in SIDES for each in self.at[side] if each is not track}
            clue.off_pile = _off_pile({side: math.dist(at_mm, pile.at_mm) for side, pile in seen.piles.items()}, spot)
            clue.beside = frozenset(
                card
                for card, each in latest.items()
                if card
                and each.sight
                and ((again and each.last >= t) or math.dist(each.sight.at_mm, at_mm) > _BESIDE_MM)
            )
            clue.in_rows = self._last_in_rows()
            # With no row to tell, a card that has a hand on it is that hand's, whichever was there before.
            within_s = _BLINK_S if track.is_clear or has_rows else _BLINK_S / 4
            clue.fingers_mm = {player: self._hands.nearest_mm(player, at_mm, t, within_s) for player in PLAYERS}
            is_known = track.card in clue.in_rows or any(not each.was_held for each in self._namesakes(track))
            clue.is_newcomer = not (again or is_known)
            if not has_rows:
                clue.fingers_mm, clue.came_mm = arrivals.whose(track, self.at[spot], clue.fingers_mm, seen.middle_y_mm)
            clue.moved = not again and track.card in latest and latest[track.card].weight > odds.MOST_TOUCHED
        return clue


def _off_pile(away_mm: dict[Side, float], nearest: Spot) -> dict[Side, float]:
    """The cost of a card being on each pile that it is near."""
    least_mm = min(away_mm.values())
    costs = {side: max(0.0, mm - odds.ON_PILE_MM) * odds.OFF_PILE_PER_MM for side, mm in away_mm.items()}
    near = (side for side in SIDES if side == nearest or costs[side] < odds.MISPLACE)
    return {side: costs[side] + odds.FURTHER_PILE_PER_MM * (away_mm[side] - least_mm) for side in near}


def _revised(track: Track) -> list[Clue]:
    """A track's first clue, if it has grown or its reading has become surer."""
    if (clue := track.clue) is None:
        return []
    if track.let_go_t and track.let_go_t > clue.t + _AGAIN_S / 2 and clue.weight < odds.MOST_TOUCHED:
        # Another card may have landed while this one was held, so the evidence belongs to the later moment.
        clue = track.clue = replace(clue, t=track.let_go_t, weight=0.0)
    was = clue.chances[0] if clue.chances else None
    is_surer = was is not None and (was[0] != track.card or 1 - track.confidence < 0.4 * (1 - was[1]) - 0.002)
    if not (is_surer and track.weight > 0) and track.weight <= clue.weight + _STEP:
        return []
    clue.weight, clue.chances = max(track.weight, clue.weight), track.chances
    return [clue]

"""What a simulated player decides to do between one spit and the next."""

from dataclasses import replace

from datasets.simulator import fouls, motions
from datasets.simulator.carrying import Carrier
from datasets.simulator.layout import stock_spot
from datasets.simulator.limb import Limb
from datasets.simulator.match import Match, Person
from datasets.simulator.scene import StackName
from datasets.simulator.stage import Act
from referee.rules import Card, Move, Side, opponent

_GLANCE_S = 0.08
_HESITANT_FEINTS = 0.07
"""The chance that a hesitant player who looks at a changed table holds some card over a pile."""


def playing_hands(match: Match, person: Person) -> list[Act]:
    """What a player's hands do until play stops. Under `both-hands` the second plays too, with less thought for it."""
    acts = [Contestant(match, person).play()]
    if match.rules.both_hands:
        swapped = replace(person, hand=person.other_hand, other_hand=person.hand, wits=0.7 * person.wits)
        acts.append(Contestant(match, swapped, second_hand=True).play())
    return acts


class Contestant:
    """One playing hand, and the mind behind it."""

    def __init__(self, match: Match, person: Person, second_hand: bool = False) -> None:
        self.match, self.person, self.player, self.hand = match, person, person.player, person.hand
        self.judge, self.stage, self.rng, self.style = match.judge, match.stage, match.rng, match.style
        self.habits, self._second_hand = person.habits, second_hand
        self._carrier = Carrier(match, person)
        self._looked_s = -1.0
        self._hovers = False

    def play(self) -> Act:
        match, hand, home_mm = self.match, self.hand, self.hand.rest_mm
        if "rests_on_row" in self.habits and not self._second_hand:
            behind_mm = self.rng.uniform(-35, 30)
            hand.rest_mm = match.layout.by_row(self.player, self.rng.uniform(-170, 170), behind_mm)
        yield self.rng.uniform(0.1, 0.5) / match.pace
        while not match.stopped:
            if act := None if match.floor or match.listening or hand in match.busy else self._decide():
                match.busy.add(hand)
                yield from act
                match.busy.discard(hand)
                self._hovers = self.stage.chance(self.style.hovering)
                yield from self._think()
            else:
                yield from self._wait()
        if hand not in match.busy:
            yield max(0.0, hand.moved_until - self.stage.t)
            yield self._settle()
        hand.rest_mm = home_mm

    def _settle(self) -> float:
        """Put the hand where it stays until the next spit or the slap."""
        waits = self.judge.deal.stalled and not (self.match.halt or self._second_hand)
        if waits and self.match.shows(self.player, "rests_on_pile", 0.7):
            return motions.rest_on_pile(self.match, self.hand, self.rng.choice(list(self.judge.deal.tops)))
        return self.hand.rest(self.match.pace)

    def _think(self) -> Act:
        """A pause, for which the hand comes back from the piles."""
        if self.match.rushing:
            return
        seconds = min(2.5, self.rng.lognormvariate(-1.3, 0.9)) / self.match.pace / self.person.wits**2
        until_s = self.stage.t + seconds
        while until_s - self.stage.t > 0.15 and not self.match.stopped:
            yield from self._wait()
            if self._racing_card() or self._card_to_follow():
                return

    def _wait(self) -> Act:
        hand, rng, match = self.hand, self.rng, self.match
        if hand in match.busy or (match.floor == self.player and match.rules.both_hands):
            pass  # it is lent to a mishap, or may be to a foul
        elif not self._hovers or self.judge.stuck or match.floor:
            hand.rest(match.pace)
        elif self.stage.t >= hand.moved_until and (abs(hand.tip_mm[1]) < 90 or self.stage.chance(0.15)):
            over_mm = match.layout.by_row(self.player, rng.uniform(-170, 170), rng.uniform(-30, 45))
            hand.go(over_mm, hand.travel_s(over_mm, match.pace * 0.8), height_mm=35)
        yield _GLANCE_S

    def _decide(self) -> Act | None:
        judge, style, chance = self.judge, self.style, self.stage.chance
        if follower := self._card_to_follow():
            place, side, after = follower
            return self._using(Move("play", place), self._carrier.play(place, side, False, after))
        if judge.changed_s != self._looked_s:
            self._looked_s = judge.changed_s
            if (late := self._racing_card()) and chance(style.races / 2):
                return self._attempt(*late)
            if not judge.stuck and (whim := self._whim()):
                return whim
        moves = [move for move in judge.moves[self.player] if move.pile is None or self._may_play(move.pile)]
        moves = [move for move in moves if self.match.in_use.isdisjoint(self._spots(move))]
        if not moves:
            return None
        if self.match.rushing:
            moves = [move for move in moves if (self.player, move.pile) == self.match.run] or moves
        weights = [
            {"play": 60.0 if self.match.rushing else 3.0, "turn": 3.0, "refill": 6.0}.get(move.kind, 0.5)
            for move in moves
        ]
        move = self.rng.choices(moves, weights)[0]
        if move.pile is None:
            return self._rearrange(move)
        if self._could_overlook() and (chance(style.overlooks) or self.match.shows(self.player, "spits_at_once", 0.06)):
            return self._overlook()
        return fouls.choose(self.match, self.person, move.place, move.pile) or self._attempt(move.place, move.pile)

    def _spots(self, move: Move) -> set[StackName]:
        spots = {stock_spot(self.player, place) for place in (move.place, move.target) if place is not None}
        return spots | {self.person.spit_spot} if move.kind == "refill" else spots

    def _using(self, move: Move, act: Act) -> Act:
        """`act`, with the player's other hand kept away from the stacks of that move."""
        self.match.in_use |= self._spots(move)
        yield from act
        self.match.in_use -= self._spots(move)

    def _rearrange(self, move: Move) -> Act:
        return self._using(move, motions.rearrange(self.match, self.person, move))

    def _attempt(self, place: int, side: Side, careless: bool = False) -> Act:
        return self._using(Move("play", place), self._carrier.play(place, side, careless))

    def _may_play(self, side: Side) -> bool:
        match, top = self.match, self.judge.laid[side][-1]
        unseen = top.player != self.player and self.stage.t - top.t < 0.25
        return side not in match.closed and not unseen and not self.match.must_hold_last_card(self.player)

    def _tops(self) -> list[tuple[int, Card]]:
        row = enumerate(self.judge.deal.seats[self.player].face_up)
        return [(place, cards[-1]) for place, cards in row if cards and self._is_free(place)]

    def _is_free(self, place: int) -> bool:
        return stock_spot(self.player, place) not in self.match.in_use

    def _racing_card(self) -> tuple[int, Side] | None:
        """A card that fitted until a moment ago, when the player had already made up their mind."""
        for side, laid in self.judge.laid.items():
            if laid and laid[-1].how != "spit" and self.stage.t - laid[-1].t < 0.2 and side not in self.match.closed:
                for place, card in self._tops():
                    if self.judge.verdict(self.player, card, side) == "too_late":
                        return place, side
        return None

    def _card_to_follow(self) -> tuple[int, Side, Limb] | None:
        """A card that fits on one that the opponent is about to lay."""
        for hand, (coming, side) in self.match.coming.items():
            for place, card in self._tops() if hand.player != self.player else ():
                if self.match.rules.fits(card, coming):
                    return place, side, hand
        return None

    def _whim(self) -> Act | None:
        """Something that is no move: an illegal play, a feint, an early slap or a fidget."""
        match, judge, style, chance = self.match, self.judge, self.style, self.stage.chance
        tops, sides = self._tops(), [side for side in judge.deal.tops if side not in match.closed]
        if not tops or not sides:
            return None
        side = self.rng.choice(sides)
        if chance(style.illegal / 2):
            wrong = {place: fault for place, card in tops if (fault := judge.verdict(self.player, card, side))}
            places = [place for place, fault in wrong.items() if fault == "color"] or list(wrong)
            return self._attempt(self.rng.choice(places), side, careless=True) if places else None
        if chance(style.feints / 2) or self.match.shows(self.player, "hesitates", _HESITANT_FEINTS):
            place = self.rng.choice(tops)[0]
            return self._using(Move("play", place), self._carrier.feint(place, side))
        if judge.to_go(opponent(self.player)) <= 2 and match.undisturbed and chance(style.early_slaps):
            return self._early_slap(side)
        row = judge.deal.seats[self.player].row
        gaps = [place for place, stock in enumerate(row) if not stock and self._is_free(place)]
        if gaps and not match.rules.own_decks and chance(style.feints / 4):
            return self._rearrange(Move("shift", tops[0][0], target=self.rng.choice(gaps)))
        return None

    def _early_slap(self, side: Side) -> Act:
        match = self.match
        match.closed.add(side)
        yield self.hand.reach(match.pile_mm[side], match.pace, hides=1.1)
        yield self.rng.uniform(0.3, 1.0)
        yield self.hand.rest(match.pace)
        match.closed.discard(side)

    def _could_overlook(self) -> bool:
        moves = self.judge.moves
        only_plays = not moves[opponent(self.player)] and all(move.pile for move in moves[self.player])
        return only_plays and not self.match.busy and self.match.undisturbed

    def _overlook(self) -> Act:
        match, chance = self.match, self.stage.chance
        match.floor = self.player
        yield self.hand.rest(match.pace)
        if hasty := self.match.shows(self.player, "spits_at_once", 0.7):
            yield self.rng.uniform(0.3, 2)
        else:
            yield self.rng.uniform(9.5, 12) if chance(self.style.long_overlooks) else self.rng.uniform(2, 6)
        match.floor = None
        both_can = all(seat.spit_cards for seat in self.judge.deal.seats.values())
        if both_can and (hasty or chance(self.style.spit_anyway)):
            match.halt = "spit_anyway"

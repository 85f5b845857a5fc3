"""A card's trip from the row to a spit pile: laid, withdrawn, or laid wrongly and taken back."""

from math import inf

from datasets.simulator import laying, motions
from datasets.simulator.judge import ILLEGAL_STANDS_S
from datasets.simulator.limb import Limb
from datasets.simulator.match import Coming, Match, Person
from datasets.simulator.stage import Act
from referee.rules import Card, Side

_LANDING_GAP_S = 0.15
_DOUBT_S = 0.15
"""No card lands this near the end of a race's window, where a camera could not tell the ruling."""
_LONGEST_HOLD_S = 2.0
_HEARD_S = (0.4, 0.9)
"""From an illegal card's landing until the players have heard the whistle."""
_RUN_S = 0.9
_HESITANT_PLAYS, _PRESSES, _SQUARES_UP = 0.25, 0.6, 0.15
"""How often a player with each habit shows it, given the chance."""
_TOSSES_ON_HEAPS = (0.6, 0.2)
"""Without a manner, and with one."""


class Carrier:
    def __init__(self, match: Match, person: Person) -> None:
        self.match, self.person, self.player, self.hand = match, person, person.player, person.hand
        self.judge, self.stage, self.rng, self.style = match.judge, match.stage, match.rng, match.style

    def play(self, place: int, side: Side, careless: bool, after: Limb | None = None) -> Act:
        """Take a card to a pile, and see when it gets there whether it can still be laid.

        `after` is a hand whose card is on its way there, and is to be played on.
        """
        match, judge, hand, chance = self.match, self.judge, self.hand, self.stage.chance
        if self.style.follows and chance(self.style.follows):
            match.coming[hand] = Coming(judge.deal.seats[self.player].face_up[place][-1], side)
        awaited = match.coming.get(after) if after else None
        yield from motions.lift(match, self.person, place)
        if after and match.coming.get(after) is awaited:
            yield from motions.approach(match, hand, side, self.rng.uniform(70, 120))
            until_s = self.stage.t + _LONGEST_HOLD_S
            while match.coming.get(after) is awaited and self.stage.t < until_s:
                yield 0.04
        card, set_off_s = hand.cards[-1].card, self.stage.t
        may_stray = match.stray_due and match.undisturbed and not judge.cleared and judge.to_go(self.player) > 1
        if may_stray and len(judge.deal.tops) == 2 and not judge.verdict(self.player, card, side):
            match.stray_due = False
            match.coming.pop(hand, None)
            yield from motions.stray(match, hand, side)
            yield from self._lay(place, side)
            return
        tossed = chance(self.style.tosses) or self.match.shows(
            self.player, "heaps", _TOSSES_ON_HEAPS[bool(hand.manner)]
        )
        slide = False
        if self.match.shows(self.player, "hesitates", _HESITANT_PLAYS):
            tossed = not hand.manner  # it is let fall from where it is held
            yield from motions.hold_over(match, hand, side, self.rng.uniform(0.3, _LONGEST_HOLD_S))
        else:
            slide = not tossed and chance(self.style.slides)
            yield from motions.approach(match, hand, side, 45.0 * tossed, slide)
            if hand.manner and not (tossed or slide):
                yield laying.hang(hand, hand.manner)
        while self.stage.t - judge.laid[side][-1].t < _LANDING_GAP_S:
            yield 0.05
        if self._goes_through(card, side, careless, set_off_s):
            if tossed:
                yield from motions.toss(match, hand, side)
            elif hand.manner and not slide:
                yield from laying.lay_down(match, hand, hand.manner, side)
            yield from self._lay(place, side, set_off_s)
        else:
            match.coming.pop(hand, None)
            yield motions.waver(match, hand, self.rng.uniform(0.05, 0.3))
            yield from motions.put_back(match, self.person, place)

    def _goes_through(self, card: Card, side: Side, careless: bool, set_off_s: float) -> bool:
        judge, match = self.judge, self.match
        if judge.cleared or side in match.closed or self.match.must_hold_last_card(self.player):
            return False
        doubts_s = (-_DOUBT_S, set_off_s - _DOUBT_S), (0.1 + _DOUBT_S, set_off_s + _DOUBT_S)
        verdict, *others = {judge.verdict(self.player, card, side, *doubt_s) for doubt_s in doubts_s}
        if verdict is None:
            return True
        if others or (judge.laid[side][-1].how == "spit" and verdict == "too_late"):
            return False
        return careless or (verdict == "too_late" and self.stage.chance(self.style.races))

    def _lay(self, place: int, side: Side, set_off_s: float = inf) -> Act:
        match, judge = self.match, self.judge
        self.hand.drop(side)
        fault = judge.land(self.player, place, side, set_off_s)
        seen = match.coming.pop(self.hand, None) is not None
        if self.stage.chance(self.style.bursts):
            match.rush_until_s = self.stage.t + self.rng.uniform(2, 4)
        can_run = self.style.runs and not fault and any(move.pile == side for move in judge.moves[self.player])
        if can_run and self.stage.chance(self.style.runs):
            match.run, match.rush_until_s = (self.player, side), max(match.rush_until_s, self.stage.t + _RUN_S)
        last = not judge.to_go(self.player)
        if fault and (last or not self.stage.chance(self.style.left)):
            yield from self._own_up(place, side, guarded=last or (not seen and self.stage.chance(0.7)))
        elif not last and self.match.shows(self.player, "presses", _PRESSES):
            yield from motions.press(match, self.hand, side)
        elif (
            not last
            and len(judge.laid[side]) > 2
            and match.undisturbed
            and self.match.shows(self.player, "squares_up", _SQUARES_UP)
        ):
            match.closed.add(side)
            yield motions.let_go_s(match)
            yield from motions.square_up(match, self.hand, side)
            yield self.hand.rest(match.pace)
            match.closed.discard(side)
        else:
            yield motions.leave_s(match, self.hand)

    def _own_up(self, place: int, side: Side, guarded: bool) -> Act:
        """Take the illegal card back once it is called, unless the opponent has played on it by then."""
        match, laid_s = self.match, self.stage.t
        wait_s = min(self.rng.uniform(0.7, 2.6), max(0.0, ILLEGAL_STANDS_S - 0.3 - 0.9 / self.style.pace))
        match.owed.add(self.hand)
        if self.style.heeds:
            match.whistles_s[self.hand] = laid_s + self.rng.uniform(*_HEARD_S)
        if guarded:
            match.closed.add(side)
        yield motions.leave_s(match, self.hand)
        self.hand.rest(match.pace)
        yield wait_s
        if self.judge.stands_s.get(side) == laid_s + ILLEGAL_STANDS_S and (guarded or side not in match.closed):
            match.closed.add(side)
            yield from motions.take_back(match, self.person, side, place)
            match.closed.discard(side)
        match.owed.discard(self.hand)
        match.whistles_s.pop(self.hand, None)

    def feint(self, place: int, side: Side) -> Act:
        """Take a card to a pile only to bring it back."""
        match, hand = self.match, self.hand
        yield from motions.lift(match, self.person, place)
        if "hesitates" in self.person.habits:
            yield from motions.hold_over(match, hand, side, self.rng.uniform(0.3, _LONGEST_HOLD_S))
        else:
            yield from motions.approach(match, hand, side, self.rng.uniform(0, 40))
            yield motions.waver(match, hand, self.rng.uniform(0.1, 0.7))
        yield from motions.put_back(match, self.person, place)

"""Fouls: spitting early, taking back a legal card, and playing with two hands or two cards at once."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from referee.games.events.event import Event
from referee.rules import SIDES, opponent
from referee.tracking import gate, odds
from referee.tracking.card_tracks import CardTracks
from referee.tracking.gate_features import against_act
from referee.tracking.handling import handling_foul
from referee.tracking.hands import Hands
from referee.tracking.house_rules import HouseRules
from referee.tracking.hypothesis import Act
from referee.tracking.plays import CALL_WITHIN_S
from referee.tracking.search import Search

JOINS_SPIT_S = 5.0
"""An opponent who spits within this has agreed to it."""
_APART_S = 2.0
"""Cards that land further apart than this are not judged together."""


class Fouls:
    def __init__(self, house_rules: HouseRules, search: Search, tracks: CardTracks, hands: Hands) -> None:
        self._house_rules, self._search, self._tracks, self._hands = house_rules, search, tracks, hands
        self.judged: list[Act] = []

    def update(self, now: float) -> Iterator[Event]:
        story = self._search.best.story
        for act in story:
            is_due = act.type != "spit" or act.reason
            if (
                not is_due
                or now - act.t > JOINS_SPIT_S + CALL_WITHIN_S
                or any(act.is_like(other) for other in self.judged)
            ):
                continue
            if act.type == "spit":
                foul = act.reason if self._spat_alone(act, story, now) else None
            elif act.type == "take_back":
                foul = act.reason if now - act.t < CALL_WITHIN_S and self._is_back_in_row(act) else None
            else:
                foul = self._handling(act, story) if 0.3 < now - act.t < CALL_WITHIN_S else None
            support = self._search.support(act, exactly=act.type in ("spit", "take_back")) if foul else 0.0
            if support > odds.CALL_SHARE:
                self.judged = [*self.judged[-20:], act]
                if not self._hands.blind_s(act.t - 2.0, now):
                    call = Event("foul", act.t, now, act.player, reason=foul)
                    is_sure = gate.passes(call, **against_act(act, support, self._search, self._tracks))
                    yield call if is_sure else replace(call, type="suspicion")

    def _spat_alone(self, spit: Act, story: tuple[Act, ...], now: float) -> bool:
        """The opponent had spit cards, and played on or kept still, while both piles were in view.

        A card that fits may have been turned up in the row unseen, and played.
        """
        best, rival, fits = self._search.best, opponent(spit.player), self._house_rules.rules.fits
        theirs = [act for act in story if act.player == rival and abs(act.t - spit.t) < JOINS_SPIT_S]
        declined = any(act.type == "play" and act.t > spit.t + 0.5 for act in theirs)

        visits = (visit for side in SIDES for visit in self._hands.visits(rival, side, spit.t - 1.0, now - 1.0))
        if any(
            visit.start > spit.t - 1.0 and not any(visit.start - 1.0 < act.t < visit.end + 0.5 for act in theirs)
            for visit in visits
        ):
            return False  # Their hand went to a pile, and may have spat a card that was not seen.

        def never_joined(story: tuple[Act, ...]) -> bool:
            spits = (act for act in story if act.type == "spit" and act.player == rival)
            # Unless this player answered it, a spit card of theirs just before is the one that this answers.
            answered_t = max(
                (act.t for act in story if act.type == "spit" and act.player == spit.player and act.t < spit.t - 0.2),
                default=-math.inf,
            )
            return not any(
                act.t > spit.t or (act.t > spit.t - JOINS_SPIT_S and abs(act.t - answered_t) > 1.5) for act in spits
            )

        return (
            not any(
                over.card == spit.card and fits(over.card, under.card)
                for under, over in pairwise(best.position.pile(spit.pile))
            )
            and (declined or now - spit.t > JOINS_SPIT_S)
            and best.position.row(rival).spit_cards > min(best.doubt, 2)
            and all(now - self._tracks.last_seen_t(top) < 1.0 for top in best.position.tops.values())
            and self._search.share(lambda hypothesis: never_joined(hypothesis.story)) > odds.CALL_SHARE
        )

    def _is_back_in_row(self, act: Act) -> bool:
        """And the card that it lay on shows again, which it does not if that was another, or the pile is gathered."""
        position = self._search.best.position
        in_row = any(act.card in cards for cards in position.row(act.player).face_up)
        top = position.tops.get(act.pile)
        return (
            in_row
            and top is not None
            and (self._search.best.landed_t(act.pile) or -math.inf) < act.t
            and self._tracks.laid_weight(act.card) > odds.MOST_IN_ROW
            and self._tracks.last_seen_t(top) > act.t + 0.1
        )

    def _handling(self, second: Act, story: tuple[Act, ...]) -> str | None:
        if self._house_rules.rules.both_hands:
            return None  # Two hands side by side are seen as one, which would seem to carry two cards.
        own = sorted((act for act in story if act.player == second.player), key=lambda act: act.t)
        first = next((one for one, other in pairwise(own) if other is second), None)
        if first is None or first.type not in ("play", "illegal_play") or second.t - first.t > _APART_S:
            return None
        one, other = (self._tracks.in_row(act.card, act.t) for act in (first, second))
        if not one or not other or self._search.support(first, exactly=False) < odds.CALL_SHARE:
            return None
        return handling_foul(self._hands, first, second, (one, other))

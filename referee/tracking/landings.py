"""Holding each landed card until it is known what lies under it, and then passing it on to be ruled on."""

import math
from dataclasses import replace

from referee.rules import Player, opponent
from referee.tracking import buried, doubts, origins
from referee.tracking.buried import Suspect
from referee.tracking.pile import Laid, Landing, Pile
from referee.tracking.record import Record
from referee.tracking.rulings import Rulings
from referee.tracking.steady import SURE, Run

_PATIENCE_S = 1.3
"""How long a landing waits for an innocent explanation. After that it is recorded without a call."""
_TWIN_AWAY_S = 1.1
"""Twins look the same, so only a card's staying away from its row this long shows that it landed."""
_CLEAR_LEAD_S = 0.1
"""Of two cards that look the same, the one whose hand came this much sooner landed first."""
_LETS_GO_S = 0.8
"""A hand that stays at a pile has let its card go by then."""


class Landings:
    def __init__(self, record: Record, rulings: Rulings) -> None:
        self._record, self._rulings = record, rulings

    def update(self, last_chance: bool = False) -> None:
        for pile in sorted(self._record.piles.values(), key=lambda pile: pile.landings[0].t if pile.landings else 0.0):
            while pile.landings and self._judge(pile, pile.landings[0], last_chance):
                pile.landings.popleft()

    def _judge(self, pile: Pile, landing: Landing, last_chance: bool) -> bool:
        """Record a landing, unless waiting may yet show what lies under it."""
        record = self._record
        hand = origins.hand_at(record, pile, landing.run)
        source = origins.source_of(record, landing, hand)
        if source and source.lifted_t is not None and source.card == landing.card and not record.rules.own_decks:
            landing.source = source  # its leaving the row bears the reading out
        on_its_twin = pile.top is not None and pile.top.card == landing.card and not record.to_spit
        if pile.top and on_its_twin and not (source and source.lifted_t and source.seen_t <= landing.t + 0.05):
            pile.top.run = landing.run  # the top has only shifted
            return True
        suspects = buried.suspects(record, pile, landing, source)
        twins = on_its_twin or any(suspect.card == landing.card for suspect in suspects)
        in_doubt = doubts.remain(record, pile, landing, source, suspects)
        in_doubt |= twins and record.now - landing.t < _TWIN_AWAY_S
        if in_doubt and not last_chance and record.now - landing.noticed_t < _PATIENCE_S:
            return False

        under = buried.likeliest_order(record, pile, landing, suspects)
        if source and under and (twin := under[-1].source) and twin.card == source.card:
            lead_s = self._lead_s(pile, landing, twin.player)
            in_doubt |= not _CLEAR_LEAD_S < abs(lead_s) < math.inf
            if lead_s < 0:
                under[-1], source = replace(under[-1], source=source), twin
        player = source.player if source else hand
        in_order = len(under) < 2 or len({suspect.card for suspect in under if suspect.glimpse}) == len(under)
        certain = not in_doubt and in_order and doubts.adds_up(record, pile, landing, source, player, under)
        for suspect in under:
            self._bury(pile, landing, suspect, in_order)
        t = self._landed_t(pile, landing, player)
        laid = Laid(origins.name_of(landing, source), t, "found", landing.confidence, source=source, certain=certain)
        laid.may_cover = frozenset(landing.glimpses)
        self._lay(pile, laid, landing.run)
        return True

    def _bury(self, pile: Pile, landing: Landing, suspect: Suspect, in_order: bool) -> None:
        record = self._record
        confidence = suspect.source.confidence if suspect.source and suspect.gone else 0.0
        laid = Laid(suspect.card, suspect.t, "found", confidence, source=suspect.source)
        laid.certain = suspect.gone and suspect.glimpse is not None and in_order
        laid.certain &= landing.blind_since >= record.hands.missed_t
        self._lay(pile, laid, suspect.glimpse)
        if suspect.glimpse is None and (laid.kind == "found" or record.hands.blind_t > landing.blind_since):
            record.estimated = True

    def _lead_s(self, pile: Pile, landing: Landing, player: Player) -> float:
        """How much sooner than their opponent's a player's hand came to the pile."""
        visits = self._record.hands.visits(pile.side, landing.blind_since - 0.1, landing.t + 0.1)
        own, other = (
            min((visit.start for visit in visits if visit.player == who), default=math.inf)
            for who in (player, opponent(player))
        )
        return other - own

    def _landed_t(self, pile: Pile, landing: Landing, player: Player | None) -> float:
        """A card first seen long after its owner's hand came landed during that visit."""
        visits = self._record.hands.visits(pile.side, landing.blind_since, landing.t, player)
        t = min(landing.t, visits[-1].end, visits[-1].start + _LETS_GO_S) if visits else landing.t
        return max(t, min(landing.blind_since, landing.t), pile.top.t if pile.top else 0.0)

    def _lay(self, pile: Pile, laid: Laid, run: Run | None) -> None:
        laid.run = run
        if laid.source is None and run is not None:
            hand = origins.hand_at(self._record, pile, run)
            laid.source = origins.unread_source(self._record, pile, laid, hand)
            if laid.source is None:
                self._rulings.spits.land(pile, laid, hand)
                return
            row = self._record.rows[laid.source.player]
            _, glimpse = row.glimpses.get(laid.card, (0, None))
            laid.certain &= glimpse is not None and glimpse.card == laid.card and glimpse.confidence >= SURE
            row.unseen_play_t = laid.t
        self._rulings.play(pile, laid)

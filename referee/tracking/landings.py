"""Working out where each landed card came from and what lies under it, before it is ruled on."""

import math
from dataclasses import replace

from referee.rules import Player
from referee.tracking import buried
from referee.tracking.buried import Suspect
from referee.tracking.pile import Laid, Landing, Pile
from referee.tracking.record import Record
from referee.tracking.row import RowCard
from referee.tracking.rulings import Rulings
from referee.tracking.steady import READABLE, SURE, Run, are_siblings

_PATIENCE_S = 1.3
"""How long a landing waits for an innocent explanation. After that it is recorded without a call."""
_UNSEEN_PLAY_S = 0.45
"""A pile must be hidden this long for a card to land and be covered without a glimpse."""
_CARRY_S = 1.5
"""A card that went missing longer ago than this may have been on the pile all along."""
_LEFT_S = 0.4
"""With two decks, a card that has been out of sight this long may be the one that landed, though it seemed to stay."""
_TWIN_AWAY_S = 1.1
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
        hand = self._hand_at(pile, landing.run)
        source = (
            landing.source
            if landing.source and landing.source in record.row_cards()
            else record.source_of(landing.card, hand, landing.t)
        )
        if pile.top and pile.top.card == landing.card and not record.to_spit:
            # Its twin looks just the same, so only the twin's staying away from its row shows that it landed.
            if source is None or source.lifted_t is None or source.seen_t > landing.t + 0.05:
                pile.top.run = landing.run
                return True
            if record.now - landing.t < _TWIN_AWAY_S and not last_chance:
                return False
        if source is None:
            source = self._misread_source(landing, hand) or record.source_of(landing.card, hand, record.now - _LEFT_S)
        if source and landing.confidence < READABLE and source.in_row_t > landing.t + _LEFT_S:
            source = None  # it was still in its row, so this is another card, misread
        if source and record.rules.own_decks and hand in record.to_spit and source.lifted_t is None:
            source = None  # its twin lies under an arm
        suspects = buried.suspects(record, pile, landing, source)
        in_doubt = (
            any(not suspect.gone for suspect in suspects)
            or buried.may_be_bridged(record, pile, landing, source, suspects)
            or self._top_may_be_gone(pile, landing, source)
            or self._needs_a_better_look(pile, landing, source)
        )
        in_doubt |= any(each.card == landing.card for each in suspects) and record.now - landing.t < _TWIN_AWAY_S
        if in_doubt and not last_chance and record.now - landing.noticed_t < _PATIENCE_S:
            return False

        under = buried.likeliest_order(record, pile, landing, suspects)
        if source and under and (twin := under[-1].source) and twin.card == source.card:
            lead_s = self._first_visit_t(pile, landing, source.player) - self._first_visit_t(pile, landing, twin.player)
            in_doubt |= not _CLEAR_LEAD_S < abs(lead_s) < math.inf
            if lead_s < 0:
                under[-1], source = replace(under[-1], source=source), twin
        player = source.player if source else hand
        in_order = len(under) < 2 or len({each.card for each in under if each.glimpse}) == len(under)
        certain = not in_doubt and in_order and self._adds_up(pile, landing, source, player, under)
        certain &= source is not None or landing.t > record.caught_up_t
        for suspect in under:
            confidence = suspect.source.confidence if suspect.source and suspect.gone else 0.0
            laid = Laid(suspect.card, suspect.t, "found", confidence, source=suspect.source)
            laid.certain = suspect.gone and suspect.glimpse is not None and in_order
            self._lay(pile, laid, suspect.glimpse)
            record.estimated |= not suspect.glimpse and (
                laid.kind == "found" or record.hands.blind_t > landing.blind_since
            )
        t = self._landed_t(pile, landing, player)
        sure = 1.0 if source and are_siblings(source.card, landing.card) else SURE
        card = source.card if source and landing.confidence < min(sure, source.confidence) else landing.card
        laid = Laid(card, t, "found", landing.confidence, source=source, certain=certain)
        laid.may_cover = frozenset(landing.glimpses)
        self._lay(pile, laid, landing.run)
        return True

    def _first_visit_t(self, pile: Pile, landing: Landing, player: Player) -> float:
        visits = self._record.hands.visits(pile.side, landing.blind_since - 0.1, landing.t + 0.1, player)
        return visits[0].start if visits else math.inf

    def _misread_source(self, landing: Landing, hand: Player | None) -> RowCard | None:
        """A missing card that could be this one, read another way in the row or on the pile."""
        record, card = self._record, landing.card

        def could_be(known: RowCard) -> bool:
            if known.seen_t >= landing.t or (record.is_landing(known) and known.card != card):
                return False
            if known.lifted_t is None:
                return known.card == card and known.confidence < READABLE
            doubtful = min(known.confidence, landing.confidence) < SURE and not record.to_spit
            return known.card.rank == card.rank or (doubtful and hand in (None, known.player))

        return max(
            filter(could_be, record.row_cards()),
            key=lambda known: (known.card.rank == card.rank, landing.run.support(known.card), known.in_row_t),
            default=None,
        )

    def _needs_a_better_look(self, pile: Pile, landing: Landing, source: RowCard | None) -> bool:
        record = self._record
        if source is None:  # it may yet prove to be a row card that was misread, once that card's place shows
            return not record.to_spit and any(
                (known.confidence < SURE and known.seen_t < landing.t) or known.card == landing.card
                for known in record.row_cards()
            )
        if record.rules.own_decks:  # the card is its player's only once it has left their row and no other
            twins = (known for known in record.row_cards() if known.card == landing.card and known is not source)
            if source.lifted_t is None or any(twin.in_row_t < landing.t and twin.lifted_t is None for twin in twins):
                return True
        if pile.top is None or record.rules.fits(landing.card, pile.top.card):
            return False
        return landing.confidence < SURE or (source.lifted_t is None and landing.run.looks < 3)

    def _top_may_be_gone(self, pile: Pile, landing: Landing, source: RowCard | None) -> bool:
        """The top did not belong there and its owner came back, perhaps for it."""
        top, hands = pile.top, self._record.hands
        if top is None or top.player is None or top.kind == "play" or (top.kind == "spit" and top.certain):
            return False
        visits = hands.visits(pile.side, landing.blind_since - 0.1, landing.t, top.player)
        returns = sum(visit.start > top.t + 0.1 for visit in visits)
        return returns > bool(source and source.player == top.player) or hands.blind_t > landing.blind_since

    def _adds_up(
        self, pile: Pile, landing: Landing, source: RowCard | None, player: Player | None, under: list[Suspect]
    ) -> bool:
        """The hands seen at the pile are just those that these cards needed."""
        record, hands = self._record, self._record.hands
        visits = hands.visits(pile.side, landing.blind_since - 0.1, landing.t + 0.1)
        if visits and not any(visit.player == player for visit in visits):
            return False
        if source and source.lifted_t is not None and landing.t - max(source.seen_t, source.lifted_t) > _CARRY_S:
            return False
        explained = {suspect.card for suspect in under}
        if any(
            run.clear_looks > 2 and run.confidence >= SURE
            for card, run in landing.glimpses.items()
            if card not in explained
        ):
            return False  # something else lay on the pile meanwhile
        if under and pile.top and not under[0].glimpse and not record.rules.fits(under[0].card, pile.top.card):
            return False  # it would take an illegal play that nobody saw
        owners = [suspect.source.player for suspect in under if suspect.source]
        if any(not suspect.glimpse and suspect.source and suspect.source.player == player for suspect in under):
            return False
        if landing.t - landing.blind_since < _UNSEEN_PLAY_S:
            return True
        # A spare visit, by someone who could have had a card that nobody has seen, may have left that card.
        for who, row in record.rows.items():
            if row.maybe_turned(landing.t) or who in record.to_spit:
                theirs = [v for v in visits if v.player == who and landing.blind_since - 0.15 < v.start <= landing.t]
                needed = (who == player) + owners.count(who)
                needed += sum(
                    known is not source
                    and (known.card in landing.glimpses or known.seen_t > landing.t >= (known.lifted_t or math.inf))
                    for known in row.cards()
                )
                needed += bool(pile.top and pile.top.player == who and theirs and theirs[0].start <= pile.top.t + 0.05)
                if len(theirs) > needed or hands.blind_t > landing.blind_since:
                    return False
        return True

    def _landed_t(self, pile: Pile, landing: Landing, player: Player | None) -> float:
        """A card first seen long after its owner's hand came landed during that visit."""
        visits = self._record.hands.visits(pile.side, landing.blind_since, landing.t, player)
        t = min(landing.t, visits[-1].end, visits[-1].start + _LETS_GO_S) if visits else landing.t
        return max(t, pile.top.t) if pile.top else t

    def _hand_at(self, pile: Pile, run: Run) -> Player | None:
        visits = self._record.hands.visits(pile.side, run.since - 1.0, run.since + 0.05)
        due = [visit for visit in visits if visit.player in self._record.to_spit]
        latest = max(due or visits, key=lambda visit: (min(visit.end, run.since), -visit.start), default=None)
        return latest.player if latest else None

    def _lay(self, pile: Pile, laid: Laid, run: Run | None) -> None:
        laid.run = run
        if laid.source is None and run is not None:
            hand = self._hand_at(pile, run)
            laid.source = self._unread_source(pile, laid, hand)
            if laid.source is None:
                self._rulings.spits.land(pile, laid, hand)
                return
            row = self._record.rows[laid.source.player]
            _, glimpse = row.glimpses.get(laid.card, (0, None))
            laid.certain &= glimpse is not None and glimpse.card == laid.card and glimpse.confidence >= SURE
            row.unseen_plays, row.unseen_play_t = row.unseen_plays + 1, laid.t
        self._rulings.play(pile, laid)

    def _unread_source(self, pile: Pile, laid: Laid, hand: Player | None) -> RowCard | None:
        """The row that a card unknown to the record came from. None for a spit card, which left no row."""
        record = self._record
        if hand in record.to_spit or (record.to_spit and hand is None) or pile.top is None:
            return None
        rows = [record.rows[hand]] if hand else list(record.rows.values())
        fits = record.rules.fits(laid.card, pile.top.card)
        for row in rows:
            place, glimpse = row.glimpses.get(laid.card, (0, None))
            seen = glimpse and laid.t - glimpse.last < 3.0 and (fits or glimpse.support(laid.card) >= READABLE)
            if glimpse and seen and ((unturned := row.unturned()) or glimpse.looks >= 2):
                dealt_at = place if place in unturned or not unturned else unturned[0]
                return row.turn_up(laid.card, dealt_at, laid.confidence, laid.t)
            places = record.maybe_turned(row.player, laid.t) or (
                row.unturned() if fits and record.was_in_row(row.player, laid.t) else []
            )
            if places and (fits or laid.t - record.changed_t < 2.0):
                return row.turn_up(laid.card, places[0], laid.confidence, laid.t)
            if hand and fits and record.rules.stack_ranks and not record.came_from_beside_row(hand, laid.t):
                return row.unstack(laid.card, laid.confidence, laid.t)
        return None

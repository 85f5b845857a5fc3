"""Changes that a person makes to the record. Each returns the events that say so."""

from referee.errors import RefereeError
from referee.events.event import Event
from referee.rules import Card, Player, Side, opponent
from referee.tracking.pile import Laid
from referee.tracking.record import Record
from referee.tracking.tracker import Tracker


def hold(tracker: Tracker, held: bool) -> list[Event]:
    """Hold or release the start of a deal."""
    was_held, tracker.held = tracker.held, held
    if tracker.deal is None or tracker.phase != "ready" or held == was_held:
        return []
    tracker.deal.called_t = None if held else tracker.now
    return [] if held else [Event("spit_again", tracker.now, tracker.now, reason="released")]


def overrule(tracker: Tracker, call: Event) -> list[Event]:
    now, deal = tracker.now, tracker.deal
    correction = Event(
        "correction", now, now, call.player, call.card, pile=call.pile, reason="overrule", overruled=call.t
    )
    if deal is None:
        return [correction]
    if call.type == "illegal_play" and call.pile:
        for laid in deal.record.piles[call.pile].laid:
            if laid.t == call.t and laid.kind == "illegal":
                laid.kind = "play"
    elif call.type == "stall" and deal.called_t == call.decided:
        deal.withdraw_stall()
    elif call.type == "slap" and tracker.share_out:
        tracker.share_out.overrule_slap()
    elif call.type == "deal_end" and tracker.share_out and tracker.share_out.ending.t == call.t:
        tracker.share_out = None
        deal.play_on(call.player)
    return [correction, *tracker.drain()]


def correct_card(
    tracker: Tracker, card: Card, pile: Side | None, player: Player | None, place: int | None
) -> list[Event]:
    """Name the top of a spit pile or of a stock pile. The name holds for as long as the camera reads it the old way."""
    record, now = _deal_in_play(tracker), tracker.now
    if pile:
        laid = record.piles[pile].laid
        if not laid:
            laid.append(Laid(card, now, "found", 1.0))
        top = laid[-1]
        misread, top.card, top.confidence = top.card, card, 1.0
        if top.source:
            top.source.card = card
    elif player and place is not None and 0 <= place < len(record.rows[player].places):
        row = record.rows[player]
        known = (row.places[place].face_up or [row.turn_up(card, place, 1.0, now)])[-1]
        misread, known.card, known.confidence = known.card, card, 1.0
    else:
        raise RefereeError("Say which card to correct: a spit pile, or a player and a place in their row.")
    tracker.renames.add(misread, card, pile, player, place)
    return [Event("correction", now, now, player, card, pile=pile, place=place, reason="card")]


def correct_count(tracker: Tracker, player: Player, cards: int) -> list[Event]:
    """Set how many cards a player holds: in their row and their spit cards, or between deals in all."""
    now, total = tracker.now, 2 * tracker.rules.cards_each
    if tracker.deal and not tracker.share_out:
        record = tracker.deal.record
        row = record.rows[player]
        showing = sum(1 for _ in row.cards())
        most = total - record.rows[opponent(player)].held - sum(len(pile.laid) for pile in record.piles.values())
        most = max(most, row.held) if not record.estimated else total - 1
        if not showing <= cards <= (most if record.tops else total - 1):
            raise RefereeError(f"That player holds from {showing} to {most} cards.")
        row.stock_left = min(row.stock_left, cards)
        row.spit_cards = cards - row.stock_left
        if not record.tops:
            tracker.set_owned({player: cards, opponent(player): total - cards})
        counts = {who: row.held for who, row in record.rows.items()}
    else:
        if not 0 < cards < total:
            raise RefereeError(f"A player holds from 1 to {total - 1} cards.")
        counts = {player: cards, opponent(player): total - cards}
        tracker.set_owned(counts)
    return [Event("correction", now, now, player, reason="count", cards=counts)]


def _deal_in_play(tracker: Tracker) -> Record:
    if tracker.deal is None or tracker.share_out:
        raise RefereeError("No deal is being played, so there is no card to correct.")
    return tracker.deal.record

"""Changes that a person makes. Each is evidence that cannot be wrong, and returns the events that say so."""

from collections.abc import Mapping
from copy import copy

from referee.common.errors import RefereeError
from referee.games.events.event import Event
from referee.rules import PLAYERS, UNREAD, Card, Laid, Player, Position, Row, Side, opponent
from referee.tracking.deal import DealTracker
from referee.tracking.hypothesis import GUESSED, Hypothesis
from referee.tracking.tracker import Tracker

_ENDINGS = ("slap", "deal_end", "game_end")


def hold(tracker: Tracker, held: bool) -> list[Event]:
    """Hold or release the start of a deal."""
    was_held, tracker.held = tracker.held, held
    if tracker.deal is None or tracker.phase != "ready" or held == was_held:
        return []
    tracker.deal.stalls.called_t = None if held else tracker.now
    released = Event(
        "spit_again", tracker.now, tracker.now, reason="released", rules=tracker.house_rules.named_in_calls
    )
    return [] if held else [released]


def overrule(tracker: Tracker, call: Event) -> list[Event]:
    """Withdraw a call, and whatever followed from it."""
    now, deal, share_out = tracker.now, tracker.deal, tracker.share_out
    events = [_about(call, "overrule", now)]
    if deal is None:
        return events
    if call.type in _ENDINGS and share_out:
        tracker.before_overrule[call.type, call.t] = deal, copy(share_out)
    if call.type == "illegal_play" and call.pile and call.card:
        side, card = call.pile, call.card
        deal.search.settle(lambda hypothesis: _judged(hypothesis, side, card, None))
        deal.plays.whistled = [act for act in deal.plays.whistled if act.card != card]
    elif call.type == "stall" and deal.stalls.called_t is not None:
        deal.stalls.overrule()
    elif call.type == "slap" and share_out:
        events += share_out.overrule_slap(now)
    elif call.type in ("deal_end", "game_end") and share_out and share_out.ending.t == call.t:
        if call.type == "deal_end" or tracker.rules.own_decks or tracker.rules.speed:
            tracker.share_out, deal.overruled_t = None, call.t
            deal.search.settle(lambda hypothesis: hypothesis.doubted(GUESSED))
            deal.stalls.overrule()
        else:
            share_out.set_counts(_even_counts(tracker), GUESSED)
    elif call.type == "counts" and share_out and share_out.counts:
        share_out.set_counts(share_out.counts, GUESSED)
    return events


def reinstate(tracker: Tracker, call: Event) -> list[Event]:
    """Undo the overruling of a call."""
    if call.type in _ENDINGS:
        if not (before := tracker.before_overrule.pop((call.type, call.t), None)):
            raise RefereeError("The game has gone on from there, so that can no longer be undone.")
        tracker.deal, tracker.share_out = _, share_out = before
        if share_out.counts is None and not share_out.over:  # who took which pile went unwatched meanwhile
            share_out.set_counts(*share_out.next_counts({})[:2])
    elif call.type == "illegal_play" and tracker.deal and call.pile and call.card:
        side, card = call.pile, call.card
        tracker.deal.search.settle(lambda hypothesis: _judged(hypothesis, side, card, call.reason))
    return [_about(call, "reinstate", tracker.now)]


def correct_card(
    tracker: Tracker, card: Card, pile: Side | None, player: Player | None, place: int | None, was: Card | None = None
) -> list[Event]:
    """Name a card. `was` is what the referee showed there when the player chose it: it may have moved on since."""
    deal, now = _deal_in_play(tracker), tracker.now
    position = deal.search.best.position
    if pile:
        there = position.tops.get(pile)
    elif player and place is not None and 0 <= place < len(position.row(player).face_up):
        there = next(reversed(position.row(player).face_up[place]), None)
    else:
        raise RefereeError("Say which card to correct: a spit pile, or a player and a place in their row.")
    misread = was or there
    events = [
        Event("correction", now, now, player, card, misread if misread != UNREAD else None, pile, "card", place=place)
    ]

    def corrected(hypothesis: Hypothesis) -> Hypothesis:
        if not tracker.rules.own_decks and misread != card:
            hypothesis = hypothesis.renamed(card, UNREAD)
        if misread and misread != UNREAD:
            return hypothesis.renamed(misread, card)
        return hypothesis.plus(0.0, _with_top(hypothesis.position, card, pile, player, place))

    deal.search.settle(corrected)
    if misread and misread != UNREAD:
        tracker.tracks.readings.correct(misread, card)
        for act in deal.plays.logged:
            now_fits = act.on and tracker.rules.fits(
                *(card if each == misread else each for each in (act.card, act.on))
            )
            if act.type == "illegal_play" and misread in (act.card, act.on) and now_fits:
                t, named = act.t, card if act.card == misread else act.card
                events += overrule(tracker, Event(act.type, t, t, act.player, named, pile=act.pile))
        deal.plays.rename(misread, card)
    return events


def correct_count(tracker: Tracker, player: Player, cards: int) -> list[Event]:
    """Set how many cards a player holds: in their row and their spit cards, or between deals in all."""
    now, total = tracker.now, 2 * tracker.rules.cards_each
    if tracker.deal and tracker.phase in ("playing", "stalled"):
        search = tracker.deal.search
        showing = sum(1 for _ in search.best.position.row(player).faces())
        if not showing <= cards < total:
            raise RefereeError(f"That player holds from {showing} to {total - 1} cards.")
        search.settle(
            lambda each: each.plus(0.0, each.position.with_row(player, _holding(each.position.row(player), cards)))
        )
        tracker.given |= {player}
        counts = {each: search.best.position.row(each).cards for each in PLAYERS}
        return [Event("correction", now, now, player, reason="count", cards=counts)]
    rival, deck = opponent(player), sum(tracker.owned.values())
    # The opponent has the rest of the deck, unless they have just given their own count, or have cards of their own.
    is_apart = tracker.rules.own_decks or tracker.rules.speed
    is_kept = is_apart or (tracker.started_with == rival and cards + tracker.owned[rival] <= total)
    if not 0 < cards < (most := total if is_kept else deck):
        raise RefereeError(f"A player holds from 1 to {most - 1} cards.")
    rest = tracker.owned[rival] if is_kept else deck - cards
    return _own(tracker, {each: cards if each == player else rest for each in PLAYERS}, player)


def give_counts(tracker: Tracker, counts: Mapping[Player, int]) -> list[Event]:
    """Set what both players own before a deal, and so the size of the deck."""
    if tracker.phase in ("playing", "stalled"):
        raise RefereeError("The deal has begun. Click a player's count to correct it.")
    if min(counts.values()) < 1:
        raise RefereeError("Each player needs a card at least.")
    if (given := sum(counts.values())) > (total := 2 * tracker.rules.cards_each):
        raise RefereeError(f"That makes {given} cards, and the game has only {total}.")
    return _own(tracker, {player: counts[player] for player in PLAYERS}, None)


def _own(tracker: Tracker, counts: dict[Player, int], given_for: Player | None) -> list[Event]:
    tracker.owned, tracker.doubt, tracker.started_with = counts, 0, given_for
    if tracker.share_out:
        tracker.share_out.set_counts(counts, 0)
    elif tracker.deal:
        called_t = tracker.deal.stalls.called_t
        tracker.restart()
        tracker.deal.stalls.called_t = called_t
    return [Event("correction", tracker.now, tracker.now, given_for, reason="count", cards=counts)]


def _even_counts(tracker: Tracker) -> dict[Player, int]:
    deck = sum(tracker.owned.values())
    return {"A": deck // 2, "B": deck - deck // 2}


def _about(call: Event, reason: str, now: float) -> Event:
    return Event(
        "correction", now, now, call.player, call.card, pile=call.pile, reason=reason, overruled=call.t, call=call.type
    )


def _deal_in_play(tracker: Tracker) -> DealTracker:
    if tracker.deal is None or tracker.share_out:
        raise RefereeError("No deal is being played, so there is no card to correct.")
    return tracker.deal


def _judged(hypothesis: Hypothesis, side: Side, card: Card, fault: str | None) -> Hypothesis:
    """With that card as a legal play, or as an illegal one for the reason `fault`."""
    pile = tuple(
        laid._replace(how="illegal" if fault else "play") if laid.card == card else laid
        for laid in hypothesis.position.pile(side)
    )
    story = tuple(
        act._replace(type="illegal_play" if fault else "play", reason=fault)
        if act.card == card and act.type == ("play" if fault else "illegal_play")
        else act
        for act in hypothesis.story
    )
    return hypothesis._replace(position=hypothesis.position.with_pile(side, pile), story=story)


def _with_top(position: Position, card: Card, side: Side | None, player: Player | None, place: int | None) -> Position:
    """Where the referee had no name for the top of a pile, or knew of no face there."""
    if side:
        *under, top = position.pile(side) or (Laid(card, None, "found"),)
        return position.with_pile(side, (*under, top._replace(card=card)))
    assert player and place is not None
    row = position.row(player)
    if not row.face_up[place]:
        row = (row.with_face_down(place, True) or row.recount(place, 1)).turn_up(place, card)
    return position.with_row(player, row.naming_top(place, card))


def _holding(row: Row, cards: int) -> Row:
    """The spit cards make up the difference, as far as they can."""
    while row.stock_cards > cards and any(row.deals[0]):
        depths = row.deals[0]
        deepest = depths.index(max(depths))
        row = row._replace(deals=(depths,)).recount(deepest, depths[deepest] - 1)
    return row._replace(spit_cards=max(0, cards - row.stock_cards))

"""Telling a rematch from the next deal, where the referee did not see the win."""

from collections import Counter
from collections.abc import Sequence

from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.record.game import GameRecord
from referee.rules import Player, Rules, opponent, short_handed


def follows_a_missed_win(game: GameRecord, deal: Event) -> bool:
    """Only a deal on one pile can be won, but in Speed and under `own-decks` every deal is."""
    if deal.cards and len(set(deal.cards.values())) > 1:
        return False
    rules, rulings = game.rules, list(game.ledger.this_deal())
    last = [event for ruling in reversed(rulings) if (event := ruling.stands)]
    if not any(event.type in LANDINGS for event in last):
        return False
    if rules.own_decks or rules.speed:
        return True
    if any(ruling.called.type == "game_end" and ruling.is_struck for ruling in rulings):  # the players said not
        return False
    short = _short_player(last, rules)
    if short is None or any(event.type == "counts" for event in last):
        return False
    if deal.cards and not deal.estimated:  # the referee saw the win, but not surely enough to call it
        return True
    if ending := next((event for event in last if event.type == "deal_end"), None):
        return ending.player == short
    # The end went unseen, so take it to have gone to whoever was nearer to clearing their row.
    laid = Counter(event.player for event in last if event.type in ("play", "illegal_play"))
    laid.subtract(event.player for event in last if event.type == "take_back")
    dealt = (last[0].cards or {}).get(short, rules.row_cards)
    return dealt - laid[short] < rules.row_cards - laid[opponent(short)]


def _short_player(deal: Sequence[Event], rules: Rules) -> Player | None:
    """Without counts, it is the one who played on a lone pile and never spat."""
    if deal[0].type == "deal" and deal[0].cards:
        return short_handed(rules, deal[0].cards)
    landed = [event for event in deal if event.type in LANDINGS]
    spitters = {event.player for event in landed if event.type == "spit" and event.player}
    is_one_pile = len(spitters) == len({event.pile for event in landed}) == 1
    return opponent(*spitters) if is_one_pile else None

"""The game as it stands once the players' corrections are taken in. The log itself keeps every call."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.events.event import Event
from referee.rules import opponent

OVERRULABLE = ("illegal_play", "foul", "stall", "slap", "deal_end")
_FOLLOW_FROM = {"slap": ("counts", "game_end"), "deal_end": ("slap", "counts", "game_end")}
LANDINGS = ("spit", "play", "illegal_play")


def standing(events: Iterable[Event]) -> list[Event]:
    """An overruled illegal play is a play, an overruled slap is the other player's, and any other call is gone."""
    kept: list[Event] = []
    for event in events:
        if event.type == "correction":
            if event.reason == "overrule":
                _overrule(kept, event)
            elif event.reason == "card" and event.pile:
                _rename(kept, event)
            elif event.reason == "count":
                _recount(kept, event)
        kept.append(event)
    return kept


def withdrawn_by(overrule: Event, earlier: Sequence[Event]) -> list[int]:
    """The index of the overruled call, and then of each event that followed from it."""
    wanted = (overrule.overruled, overrule.player, overrule.card, overrule.pile)
    for index, call in reversed(list(enumerate(earlier))):
        if call.type in OVERRULABLE and (call.t, call.player, call.card, call.pile) == wanted:
            kinds = _FOLLOW_FROM.get(call.type, ())
            return [index, *(later for later in range(index + 1, len(earlier)) if earlier[later].type in kinds)]
    return []


def _overrule(kept: list[Event], overrule: Event) -> None:
    indices = withdrawn_by(overrule, kept)
    for index in reversed(indices):
        call = kept[index]
        if call.type == "illegal_play":
            kept[index] = replace(call, type="play", reason=None)
        elif call.type == "slap" and index == indices[0]:
            kept[index] = replace(call, player=call.player and opponent(call.player))
        else:
            del kept[index]


def _rename(kept: list[Event], correction: Event) -> None:
    """`correction.on` is the card that was shown. Without it, the top of the pile is meant."""
    above: int | None = None
    taken_back = 0
    for index, event in reversed(list(enumerate(kept))):
        if event.type == "deal":
            return
        if event.pile != correction.pile:
            continue
        if event.type == "take_back":
            taken_back += 1
        elif event.type in LANDINGS and taken_back:
            taken_back -= 1
        elif event.type in LANDINGS and correction.on not in (None, event.card):
            above = index
        elif event.type in LANDINGS:
            kept[index] = replace(event, card=correction.card)
            if above is not None and kept[above].on:
                kept[above] = replace(kept[above], on=correction.card)
            return


def _recount(kept: list[Event], correction: Event) -> None:
    """Until a card lands, a corrected count is all that a player owns."""
    for index, event in reversed(list(enumerate(kept))):
        if event.type in ("deal", "counts"):
            kept[index] = replace(event, cards=correction.cards, estimated=False)
        if event.type in ("deal", "counts", *LANDINGS):
            return

"""What a user can put right on the contact sheet. A place on it is a card's name, or such as `back 0` and `spare 2`."""

from referee.common.errors import RefereeError
from referee.learning.decks.checks import check
from referee.learning.decks.cutting import Cutout
from referee.learning.decks.gathered import Gathered
from referee.rules import DECK

_CARDS = {str(card): card for card in DECK}


def places(deck: Gathered) -> dict[str, Cutout]:
    others = {f"{kind} {number}": each for kind, kept in _others(deck).items() for number, each in enumerate(kept)}
    return {str(card): each for card, each in deck.faces.items()} | others


def rename(deck: Gathered, place: str, name: str) -> None:
    """The card at `place` is `name`: a card's, `back`, `joker` or `spare`. A card that had the name changes places."""
    if (cutout := places(deck).get(place)) is None:
        raise RefereeError("There is no card at that place.")
    _require_a_name(deck, name)
    if place in _CARDS:
        del deck.faces[_CARDS[place]]
        deck.vouched.discard(_CARDS[place])
        if name in _CARDS and _CARDS[name] in deck.faces:
            deck.faces[_CARDS[place]] = deck.faces.pop(_CARDS[name])
    else:
        _others(deck)[place.split()[0]].remove(cutout)
    if name in _CARDS:
        deck.vouched.add(_CARDS[name])
    _put(deck, name, cutout)


def retake(deck: Gathered, name: str, cutout: Cutout) -> None:
    """A new picture of one card."""
    _require_a_name(deck, name)
    if name in _CARDS:
        deck.faces.pop(_CARDS[name], None)
        deck.vouched.discard(_CARDS[name])
    _put(deck, name, cutout)


def _put(deck: Gathered, name: str, cutout: Cutout) -> None:
    if card := _CARDS.get(name):
        deck.spare += [deck.faces[card]] if card in deck.faces else []
        deck.faces[card] = cutout
    else:
        _others(deck)[name].append(cutout)
    deck.faults = {}
    check(deck)


def _require_a_name(deck: Gathered, name: str) -> None:
    if name not in (*_CARDS, *_others(deck)):
        raise RefereeError(f"{name!r} is no card.")


def _others(deck: Gathered) -> dict[str, list[Cutout]]:
    return {"back": deck.backs, "joker": deck.jokers, "spare": deck.spare}

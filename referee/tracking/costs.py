"""What each move and each oversight costs a hypothesis. `benchmarks.fit` fits them to the true events of films.

A cost is minus the log of a chance, so 2.3 is one in ten and 4.6 one in a hundred.
"""

import json
from dataclasses import dataclass

from referee.common.storage import bundled

FILE_NAME = "costs.json"


@dataclass(slots=True)
class Costs:
    # What players do.
    put_back: float
    """A lifted card goes back where it was."""
    misplace: float
    """A card is put on a stock pile that it does not belong on."""
    stack_anyway: float
    """On one of its own rank, without the house rule that allows it."""
    second_card: float
    """A player lifts or turns a card while they hold another."""
    in_hand_per_s: float
    in_idle_hand_per_s: float
    """A card stays in a hand that is not reaching for the piles."""
    illegal: float
    wrong_color: float
    """A card is of a rank that fits, and only breaks `alternate-colors`."""
    too_late: float
    take_back_illegal: float
    take_back_legal: float
    early_spit: float
    sudden_spit: float
    """Players whose cards cannot be seen find that they are stuck the moment after a card has landed."""
    reshuffled: float
    """In Speed, a card from inside a pile is spat, as new side piles have been made."""
    other_pile: float
    """A player spits on the pile that the opponent has been spitting on."""
    skipped_spit: float
    """Play goes on though a player who has spit cards has not spat."""
    spit_owed_per_s: float
    nudge: float
    """The top of a pile is moved. With a deck each, that is how a card on its twin looks."""
    disturb: float
    """A card from inside a spit pile comes to the top."""
    miscount: float
    """A place has a card more or less than was counted."""
    guessed_miscount: float
    same_trip: float
    """A hand lays a second card, and is not seen to draw back between them."""
    same_trip_from_fan: float
    haste: float
    """A player lays two cards in the same instant. It falls off with the time between them."""
    haste_with_both_hands: float
    wrong_feint: float
    """A card that is only held over a pile does not fit it."""
    off_pile_per_mm: float
    further_pile_per_mm: float
    """A card is meant for the further of the two piles."""

    # What the camera misses.
    no_hand: float
    """A card moves with no hand seen near it."""
    short_reach: float
    """A hand lays a card unseen, and its fingers hardly reach the pile."""
    unseen: float
    """A hand lays a card that is never seen on the pile."""
    unseen_at_once: float
    """And the pile was hardly out of sight for long enough."""
    unseen_lift: float
    """Nor was it seen to leave the row."""
    unseen_hand: float
    unseen_same_trip: float
    unseen_take_back: float
    unseen_early_spit: float
    """A card that was not seen to be laid is spat while a move exists."""
    unseen_top: float
    """A card has left a hand, and nothing has shown on the pile since."""
    uncovered: float
    """A card is first seen when the one that covered it is taken back."""
    unread: float
    """A card is turned up, and played or moved, with no view of it in the row."""
    buried: float
    """A card that left a row lies somewhere inside a pile."""
    vanished: float
    still_in_row: float
    """A card is played while it seems to lie in its row."""
    new_card: float
    """A card that is turned up is any one of some twenty, so a doubtful face is likelier one that is known."""
    fits_by_luck: float
    """That a card which was never read fits."""
    twin: float
    """A card that has been seen shows up again: the first was misread."""
    most_beneath: float
    """The most for dismissing a covered card that reads as the top. That mistake can last."""

    # What each unit of the evidence's weight is worth, as looks share their mistakes.
    laid: float
    held: float
    on_top_again: float
    in_row: float
    in_row_again: float
    whose_hand: float
    spat: float


COSTS = Costs(**json.loads((bundled("models") / FILE_NAME).read_text("utf-8")))

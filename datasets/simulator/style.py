"""How a simulated game is played, as data."""

from dataclasses import dataclass, replace

GIVES_UP_S = (3.0, 6.0)
"""How long players wait for the call that starts a deal. A film cannot hear the referee."""
FOULS = ("two_hands", "two_cards", "early_spit", "took_back_legal")
MISHAPS = (
    "joined",  # the recording starts in the middle of the first deal
    "arm",  # over a spit pile for ten seconds
    "mug",
    "stray",  # a card lands between the piles, and is then pushed onto one
    "squared",
    "knocked",
    "drift",
    "fanned",
    "lights",
    "dropped_frames",
    "bump",
    "redeal",
)
SHARED_HABITS = ("quick", "slow", "spits_at_once")
"""Both players have these, or neither."""
HABITS = (
    "heaps",  # tosses cards onto the spit piles, at any angle
    "half_off",
    "curved_row",
    "crooked_row",
    "fanned_stock",
    "rests_on_row",
    "rests_on_pile",  # over a corner of it, through a stall
    "hesitates",  # holds a card by its edge over a pile, and then plays it or puts it back
    "presses",
    "squares_up",
    "holds_spit_cards",  # in view, beside the row
    "spit_cards_in_middle",  # beside a spit pile
    "spits_late",  # seconds after the opponent
    *SHARED_HABITS,
)


@dataclass(frozen=True)
class Style:
    """Rates are chances from 0 to 1. The defaults are a friendly game with honest mistakes."""

    pace: float = 1.0
    """Divides every movement's and every thought's time."""
    bursts: float = 0.03
    """That a play sets both players rushing for a few seconds."""
    untidy: float = 0.5
    """From square piles at 0 to heaps at 1."""
    tosses: float = 0.1
    slides: float = 0.1
    hovering: float = 0.2
    """That a waiting hand hangs over the row."""
    illegal: float = 0.03
    """That a player who looks at a changed table makes an illegal play."""
    left: float = 0.25
    """That an illegal card is not taken back."""
    races: float = 0.4
    """That the loser of a race lands the card anyway."""
    feints: float = 0.03
    """That a card is carried to a pile and withdrawn."""
    overlooks: float = 0.04
    """That the only plays on the table go unnoticed for a while."""
    long_overlooks: float = 0.3
    """That this lasts more than 8 s."""
    spit_anyway: float = 0.25
    """That it ends with both players spitting."""
    contested: float = 0.6
    """That both players slap the same pile."""
    near_ties: float = 0.1
    """That the hands come down within 50 ms."""
    early_slaps: float = 0.0
    """That a hand lies on a pile for a moment when the opponent is nearly out."""
    fouls: float = 0.0
    """That a player who could cheat instead of making a play does."""
    foul_kinds: tuple[str, ...] = FOULS
    mishaps: float = 0.0
    """For each kind, that it happens in a deal."""
    mishap_kinds: tuple[str, ...] = MISHAPS
    habits: float = 0.0
    """For each kind, that a player has it."""
    habit_kinds: tuple[str, ...] = HABITS
    empty_table: float = 0.0
    """That the game begins with the cards in their box."""
    loose_rows: bool = False
    """The rows and the spit cards lie wherever the players happen to put them, and somewhere new each deal."""
    head_starts: float = 0.0
    """That one player begins to deal seconds before the other."""
    waits_for_call: bool = False
    """A deal starts 3 to 6 s after the hands are still, when the players give up waiting for the referee."""
    shoves: float = 0.0
    """That a slap shoves its pile."""
    stirs: float = 0.0
    """That a player stirs their cards on the table between deals."""
    counts: float = 0.0
    """That a player counts their cards face up between deals."""
    lifelike: bool = False
    """Each player has their own grips and steadiness. A card hangs over its pile, and may skid and nudge it."""
    heeds: bool = False
    """The players stop at the whistle for an illegal card, until it is taken back."""
    follows: float = 0.0
    """That the opponent sees a card coming, and has one ready to play on it if any fits."""
    runs: float = 0.0
    """That a player who can play on their own card does so at once."""
    joker: bool = False
    """One is left in the deck, and is wild. Player B starts with the odd card."""
    missing_cards: int = 0
    """How many cards the deck lacks. Player B starts that many short."""
    miscut: int = 0
    """How many cards too many player A is given, and player B too few."""


CALM = Style()
HARD = Style(
    pace=1.2,
    bursts=0.15,
    untidy=0.9,
    tosses=0.25,
    slides=0.15,
    hovering=0.5,
    illegal=0.035,
    races=0.6,
    feints=0.04,
    overlooks=0.05,
    near_ties=0.2,
    early_slaps=0.1,
    fouls=0.04,
    mishaps=0.18,
)
KITCHEN = replace(HARD, pace=1.1, fouls=0.025, mishaps=0.1, habits=0.4)
EVENING = replace(
    KITCHEN,
    mishap_kinds=tuple(kind for kind in MISHAPS if kind != "joined"),
    # With loose rows, the spit cards find a new place each deal.
    habit_kinds=tuple(kind for kind in HABITS if kind not in ("holds_spit_cards", "spit_cards_in_middle")),
    empty_table=1.0,
    loose_rows=True,
    head_starts=0.3,
    waits_for_call=True,
    shoves=0.7,
    stirs=0.6,
    counts=0.3,
)
LIFELIKE = replace(EVENING, lifelike=True, heeds=True, follows=0.4, runs=0.6, tosses=0.06, left=0.12)


def for_speed(style: Style) -> Style:
    """Speed is quicker and has no fouls or slaps. With the other hand full, only the camera has mishaps."""
    kinds = tuple(kind for kind in style.mishap_kinds if kind in ("lights", "dropped_frames", "bump"))
    bursts = max(0.25, style.bursts)
    return replace(style, pace=1.15 * style.pace, bursts=bursts, fouls=0.0, early_slaps=0.0, mishap_kinds=kinds)

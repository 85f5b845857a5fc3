"""The coaching, in words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.app.display.wording import card_text
from referee.app.report.coaching import Finding, Habit, costliest, costs
from referee.rules import Player, opponent, other_side


class Words(NamedTuple):
    heading: str
    habit: str
    tip: str


WORDS: Mapping[Habit, Words] = {
    "chance": Words(
        "Chances that the opponent took first",
        "Being beaten to the pile",
        "When you both can play on a pile, go there first, and keep your other play for later.",
    ),
    "slow": Words("Slowest plays", "Slow plays", "Keep in mind the ranks that your row needs, and watch both piles."),
    "gap": Words("Gaps left unused", "Leaving gaps unused", "Fill a gap at once: it turns up one more card."),
    "run": Words(
        "Runs broken off", "Breaking off runs", "Play your whole run before you turn up cards or change piles."
    ),
    "slap": Words(
        "Slaps on the larger pile",
        "Slapping the larger pile",
        "Notice which pile is getting fewer cards, and choose it before the deal ends.",
    ),
}


def sentence(finding: Finding, names: Mapping[Player, str]) -> str:
    card, on, seconds = card_text(finding.card), card_text(finding.on), f"{finding.seconds:.1f} s"
    match finding.habit:
        case "chance":
            return f"{card} could go on {on} for {seconds}, but {names[opponent(finding.player)]} played first."
        case "slow":
            return f"{card} on {on} took {seconds}."
        case "gap":
            return f"A gap stood empty for {seconds}. Moving {card} there would have uncovered a card."
        case "run":
            return f"The run stopped at {on}, with {card} ready to follow for {seconds}."
        case "slap":
            assert finding.pile
            taken, left = (len(finding.table.piles[side]) for side in (finding.pile, other_side(finding.pile)))
            return f"Took the pile of {taken} cards, and left the pile of {left}."


def verdict(found: Sequence[Finding], player: Player) -> tuple[str, str]:
    """The habit that cost this player most, and what to do about it."""
    if (habit := costliest(found, player)) is None:
        return "No habit stands out.", "Keep it up."
    cards = round(costs(found, player)[habit])
    cost = "less than a card" if cards == 0 else f"about {cards} card{'s' * (cards > 1)}"
    return f"{WORDS[habit].habit} cost {cost}.", WORDS[habit].tip

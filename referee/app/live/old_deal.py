"""A deal that is still on the table when the rules change to another number of piles."""

from dataclasses import dataclass

from referee.engine import Referee
from referee.games.events.event import Event
from referee.rules import Rules

DEALT_FOR_OTHER_RULES = "These cards were dealt for other rules. Deal again, and I will start."


@dataclass(frozen=True)
class OldDeal:
    """In play, five piles pass for four, so an engine with the new rules would join it and call it wrongly."""

    rules: Rules

    @staticmethod
    def followed_by(referee: Referee, rules: Rules) -> "OldDeal | None":
        fits_its_rules = referee.camera().suggested_rules is None
        return OldDeal(rules) if fits_its_rules and referee.game().phase in ("playing", "stalled") else None

    def suits(self, rules: Rules) -> bool:
        return len(rules.stock_sizes) == len(self.rules.stock_sizes)

    def has_gone(self, referee: Referee, events: list[Event]) -> bool:
        """Until it has, the engine is made to forget what it joins."""
        if any(event.type == "deal" for event in events):
            return True
        if events:
            referee.new_game()
        return False

"""What the players chose, and a snapshot of how the game is going."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.common.area import TableArea
from referee.common.view import CameraView, GameView
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.event import Event
from referee.games.events.phrasebook import ENGLISH, Phrasebook
from referee.rules import Player, Rules


@dataclass(frozen=True)
class Setup:
    source: str = field(default="0", repr=False)
    """As the user gave it, so it may hold a password. Show `Status.source_name` instead."""
    names: Mapping[Player, str] = field(default_factory=lambda: DEFAULT_NAMES)
    rules: Rules = field(default_factory=Rules)
    deck: str | None = None
    area: TableArea | None = None
    voice: str | None = None
    """A `VoiceInfo.id`, or None for the system's default."""
    calls_off: tuple[str, ...] = ()
    """The kinds of call that are logged, but neither said nor shown."""
    kept_rules: tuple[str, ...] = ()
    """House rules that were noticed and kept part-way through this game. The engine goes by them already."""
    later_names: tuple[tuple[int, Mapping[Player, str]], ...] = ()
    """In a recording: the names that were given part-way through, each with the number of its first frame."""
    words: Phrasebook = field(default=ENGLISH, repr=False)
    model: Path | None = None
    """The user's own models, in place of the built-in ones."""

    @property
    def rules_in_force(self) -> Rules:
        return Rules.named((*self.rules.names, *self.kept_rules)) if self.kept_rules else self.rules

    def with_rules(self, rules: Rules) -> "Setup":
        """Choosing the rules that are in force, in any order, is no change."""
        same = set(rules.names) == set(self.rules_in_force.names)
        return self if same else replace(self, rules=rules, kept_rules=())

    def with_model(self, model: Path | None, named_deck: str | None) -> "Setup":
        """A stock model names the cards itself, so a deck that was only remembered gives way to it."""
        return replace(self, model=model, deck=named_deck if model and not model.is_dir() else self.deck)

    def as_event(self, t: float) -> Event:
        """The line that tells a log of a change to this set-up."""
        rules = self.rules_in_force.names
        text = f"A: {self.names['A']}; B: {self.names['B']}; rules: {', '.join(rules) or 'standard'}"
        text += f"; deck: {self.deck or 'standard'}"
        return Event(
            "correction", t, t, reason="setup", text=text, players=dict(self.names), rules=rules, deck=self.deck
        )

    def starts_a_new_game(self, before: "Setup") -> bool:
        drops_a_rule = not set(before.kept_rules) <= set(self.kept_rules)
        return drops_a_rule or (self.rules, self.deck, self.area) != (before.rules, before.deck, before.area)


@dataclass(frozen=True)
class Status:
    t: float
    """The time of the last frame judged."""
    game: GameView
    camera: CameraView
    setup: Setup
    source_name: str
    fps: float
    """New pictures a second, as measured."""
    dropped: int
    """Frames passed over so far because the engine was busy."""
    missed_s: float
    """How much of the game went unjudged, through a busy computer or a failing camera."""
    trouble: str | None
    """Why the referee cannot see, if it cannot."""
    sound_trouble: str | None
    paused: bool
    muted: bool
    ended: bool

"""Learning a deck, and keeping the result only if it is an improvement."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from referee.art import Deck
from referee.decks.exam import Exam, Marks
from referee.decks.gather import Gathered
from referee.decks.store import LearnedDeck, load_reader, save_deck
from referee.decks.tuning import Effort, fine_tune
from referee.errors import RefereeError
from referee.vision.reader import Reader


@dataclass(frozen=True)
class Outcome:
    views: int
    before: Marks
    """The built-in reader's."""
    after: Marks
    earlier: Marks | None
    """Those of the deck that was already saved under the name."""
    saved: bool


def learn(name: str, gathered: Gathered, report: Callable[[float], None], effort: Effort | None = None) -> Outcome:
    """Fine-tune the reader, and save it as `name` unless the built-in reader or the saved deck does better."""
    effort = effort or Effort()
    faces = {card: cutout.picture for card, cutout in gathered.faces.items()}
    deck = Deck(name, faces, [cutout.picture for cutout in gathered.backs])
    exam = Exam(deck, effort.exam_views)
    before = exam.mark(Reader())
    model = fine_tune(deck, before.weak_cards, effort, report)
    after = exam.mark(Reader(model))
    try:
        earlier = exam.mark(load_reader(name))
    except RefereeError:  # There is none, or it is damaged.
        earlier = None
    saved = after.accuracy >= max(before.accuracy, earlier.accuracy if earlier else 0)
    if saved:
        save_deck(name, LearnedDeck(model, after.accuracy, date.today()))
    return Outcome(len(exam), before, after, earlier, saved)

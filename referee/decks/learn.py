"""Learning a deck, and keeping the result only if it is an improvement."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from referee.art import Deck
from referee.decks.cutouts import save_cutouts
from referee.decks.exam import Exam, Marks
from referee.decks.gather import Gathered
from referee.decks.store import LearnedDeck, cutouts_path, load_deck, load_reader, save_deck
from referee.decks.tuning import Effort, fine_tune
from referee.errors import RefereeError
from referee.storage import bundled
from referee.vision.reader import Reader

_GOOD = 0.9


@dataclass(frozen=True)
class Outcome:
    views: int
    before: Marks
    """The built-in reader's."""
    after: Marks
    to_beat: float
    """The accuracy of the deck that was already saved under the name, or 0."""
    saved: bool


def learn(name: str, gathered: Gathered, report: Callable[[float], None], effort: Effort | None = None) -> Outcome:
    """Fine-tune the reader, and save it as `name` unless the deck that is saved already does better.

    A new deck that the built-in reader reads better is saved with that reader.
    """
    effort = effort or Effort()
    faces = {card: cutout.picture for card, cutout in gathered.faces.items()}
    deck = Deck(name, faces, [cutout.picture for cutout in gathered.backs])
    exam = Exam(deck, effort.exam_views)
    before = exam.mark(Reader())
    model = fine_tune(deck, before.weak_cards, effort, report)
    after = exam.mark(Reader(model))
    to_beat = _saved_accuracy(name, exam)
    if after.accuracy < before.accuracy and not to_beat:
        model, after = (bundled("models") / "reader.onnx").read_bytes(), before
    saved = after.accuracy >= max(before.accuracy, to_beat)
    if saved:
        save_deck(name, LearnedDeck(model, after.accuracy, date.today()))
    if saved or not cutouts_path(name).exists():
        save_cutouts(deck)
    return Outcome(len(exam), before, after, to_beat, saved)


def _saved_accuracy(name: str, exam: Exam) -> float:
    """The saved deck may be of other cards and fail this exam. Even so, only a good deck replaces a good one."""
    try:
        return max(exam.mark(load_reader(name)).accuracy, min(load_deck(name).accuracy, _GOOD))
    except RefereeError:  # There is none, or it is damaged.
        return 0.0

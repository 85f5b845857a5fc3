"""Learning a deck, and keeping the result only if it is an improvement."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.learning.decks.cutouts import save_cutouts
from referee.learning.decks.exam import Exam, Marks
from referee.learning.decks.gathered import Gathered
from referee.learning.decks.readers import load_reader
from referee.learning.decks.store import LearnedDeck, cutouts_path, load_deck, save_deck
from referee.learning.decks.tuning import Effort, fit_layer
from referee.vision.reader import Reader
from referee.vision.taught import TaughtDeck

_GOOD = 0.9


@dataclass(frozen=True)
class Outcome:
    views: int
    before: Marks
    """The built-in reader's."""
    after: Marks
    saved: bool


class Course:
    """One deck's exam, and the teaching that may follow it."""

    def __init__(self, name: str, gathered: Gathered, effort: Effort | None = None) -> None:
        self._deck, self._effort = gathered.as_deck(name), effort or Effort()
        self._exam = Exam(self._deck, self._effort.exam_views)
        self.before = self._exam.mark(Reader())

    def learn(self, report: Callable[[float], None]) -> Outcome:
        """Teach the deck unless it is read well, and save it unless the one that is saved already does better.

        A new deck that the built-in reader reads well, or better, is saved with nothing learned.
        """
        name, before, layer, after = self._deck.name, self.before, None, self.before
        if not before.is_good:
            fitted = fit_layer(self._deck, self._effort, report)
            marks = self._exam.mark(Reader(taught=[TaughtDeck(name, fitted)]))
            layer, after = (
                (fitted.astype("<f4").tobytes(), marks) if marks.accuracy > before.accuracy else (None, before)
            )
        if saved := after.accuracy >= self._saved_accuracy():
            model = (bundled("models") / "reader.onnx").read_bytes()
            save_deck(name, LearnedDeck(model, after.accuracy, date.today(), layer))
        if saved or not cutouts_path(name).exists():
            save_cutouts(self._deck)
        return Outcome(len(self._exam), before, after, saved)

    def _saved_accuracy(self) -> float:
        """The saved deck may be of other cards and fail this exam. Even so, only a good deck replaces a good one."""
        try:
            name = self._deck.name
            return max(self._exam.mark(load_reader(name)).accuracy, min(load_deck(name).accuracy, _GOOD))
        except RefereeError:  # There is none, or it is damaged.
            return 0.0

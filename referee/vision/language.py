"""What V stands for in this deck: a jack in France (valet), but a queen in the Netherlands (vrouw)."""

import math
from dataclasses import replace

import numpy as np

from referee.rules.cards import RANKS, SUITS
from referee.vision.index import LETTERS
from referee.vision.reader import Reading

_JACK, _QUEEN = RANKS.index("J"), RANKS.index("Q")
_LETTER_LOG_ODDS = {"D": 5.0, "R": 5.0, "B": -5.0, "H": -5.0}
"""What one plain R or H tells. Each suit counts once, so a misread card is soon outvoted."""
_FIGURE_LOG_ODDS = 2.0
"""The most that the picture on a V tells: many a jack looks like a queen."""
_LEAST_SURE = 0.5


class Language:
    """Is shown the readings of one deck, and settles those of its cards that are marked V."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, int], tuple[float, float]] = {}
        """For each letter and suit: how sure the best reading was, and its log odds that V is a jack."""

    def see(self, reading: Reading) -> None:
        """Seeing the same card again adds nothing, unless it is seen better."""
        letter, by_suit = LETTERS[reading.letters.argmax()], reading.scores.reshape(len(SUITS), -1)
        suit = int(by_suit.sum(axis=1).argmax())
        sure = reading.face * (1 - reading.joker) * float(reading.letters.max() * by_suit[suit].sum())
        if sure <= self._seen.get((letter, suit), (_LEAST_SURE, 0))[0]:
            return
        if letter == "V":
            looks = math.log((by_suit[suit, _JACK] + 1e-4) / (by_suit[suit, _QUEEN] + 1e-4))
            self._note((letter, suit), (sure, float(np.clip(looks, -_FIGURE_LOG_ODDS, _FIGURE_LOG_ODDS))))
        elif letter in _LETTER_LOG_ODDS:
            self._note((letter, suit), (sure, _LETTER_LOG_ODDS[letter] * sure**3))

    def take_letters_from(self, other: "Language") -> None:
        """Add what another has seen, except its cards marked V."""
        for key, seen in other._seen.items():
            if key[0] != "V":
                self._note(key, max(seen, self._seen.get(key, seen)))

    def _note(self, key: tuple[str, int], seen: tuple[float, float]) -> None:
        self._seen = self._seen | {key: seen}  # a new one, as a refinement on another thread may be reading the old

    @property
    def is_guessing(self) -> bool:
        """It has seen a V, but none of the letters that tell what it means."""
        return {letter for letter, _ in self._seen} == {"V"}

    @property
    def v_is_jack(self) -> float:
        """The chance of it. A half until something has been seen."""
        return 0.5 + 0.5 * math.tanh(sum(log_odds for _, log_odds in self._seen.values()) / 2)

    def settle(self, reading: Reading, *, guess: bool = True) -> Reading:
        """The reading with jack and queen shared out anew, as far as its index is a V.

        Without `guess` the picture on a V counts for nothing until a letter backs it: a call must not rest on it.
        """
        if all(letter != "V" for letter, _ in self._seen):
            return reading
        scores = reading.scores.reshape(len(SUITS), -1).copy()
        either = scores[:, _JACK] + scores[:, _QUEEN]
        is_v = min(1.0, float(reading.letters[LETTERS.index("V")] / max(either.sum(), 1e-6)))
        is_jack = self.v_is_jack if guess or not self.is_guessing else 0.5
        scores[:, _JACK] += is_v * (is_jack * either - scores[:, _JACK])
        scores[:, _QUEEN] = either - scores[:, _JACK]
        return replace(reading, scores=scores.ravel())

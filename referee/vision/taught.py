"""Decks that a user has taught. Each is one more layer on the reader's features, and speaks up for its own cards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.pixels import Floats, Image
from referee.rules.cards import DECK
from referee.vision.network import Network, softmax

FEATURES = 2560
"""The reader's last map: 5 x 4 places, and 128 numbers for each."""

# What a deck's layer says about each crop: which of its cards it is, or that it is none of them.
FACES = slice(0, len(DECK))
JOKER, BACK, OTHER = range(FACES.stop, FACES.stop + 3)
HIDING = slice(OTHER + 1, OTHER + 4)
"""What to add to the reader's own `covered`, `fingers` and `mirrored`."""
OUTPUTS = HIDING.stop

_LEAST_SHARE, _MOST_SHARE = 0.02, 0.75
"""Of the cards on a table, how many are expected to be a deck's: before any is seen, and once it is in use."""
_FORGETTING = 0.1


@dataclass
class TaughtDeck:
    name: str
    layer: Floats
    """`FEATURES` rows of weights, and a last row of biases."""
    network: Network | None = None
    """The reader that it was taught on, if that is not the one in use."""
    is_chosen: bool = False
    share: float = _LEAST_SHARE

    def answers(self, features: Floats) -> Floats:
        return np.asarray(features.reshape(len(features), -1) @ self.layer[:-1] + self.layer[-1])

    @property
    def log_odds(self) -> float:
        """That a card is this deck's, against the odds that its lessons had."""
        share = _MOST_SHARE if self.is_chosen else min(max(self.share, _LEAST_SHARE), _MOST_SHARE)
        return float(np.log(share / (1 - share) * (1 - _MOST_SHARE) / _MOST_SHARE))


def layer_from(stored: bytes) -> Floats:
    """Raises ValueError for anything else."""
    return np.asarray_chkfinite(np.frombuffer(stored, "<f4").reshape(FEATURES + 1, OUTPUTS))


def opinions(decks: Sequence[TaughtDeck], crops: Image, features: list[Floats], faces: Floats) -> Floats:
    """For each crop, all the decks' answers as one, with chances in place of logits up to `OTHER`.

    `faces` is the reader's own chance of a face in each. The more of those are a deck's, the sooner it is believed.
    """
    answers = np.stack([deck.answers(*deck.network.all(crops)[1:] if deck.network else features) for deck in decks], 1)
    logits = answers[..., :OTHER] - answers[..., OTHER, None] + np.array([[deck.log_odds] for deck in decks])
    chances = softmax(np.pad(logits.reshape(len(crops), -1), ((0, 0), (0, 1))))
    own, other = chances[:, :-1].reshape(logits.shape), chances[:, -1:]
    own_faces = own[..., FACES].sum(axis=2)
    for deck, count in zip(decks, own_faces.sum(axis=0).tolist(), strict=True):
        seen = float(own_faces.sum() + other[:, 0] @ faces) + 1e-6
        deck.share += (1 - (1 - _FORGETTING) ** seen) * (count / seen - deck.share)
    return np.hstack([own.sum(axis=1), other, np.einsum("cd,cdh->ch", own.sum(axis=2), answers[..., HIDING])])

"""The last moments of a play in a `lifelike` style: the card hangs over the pile, comes down, and is let go."""

from math import cos, dist, sin, tau

from datasets.simulator.grips import Manner
from datasets.simulator.limb import Limb
from datasets.simulator.match import Match
from datasets.simulator.stage import Act, moved
from referee.rules import Side

_HANGS_S = (0.02, 0.22)
"""With the slow end of the trip and the way down, a card is readable for 0.1 to 0.3 s before it is let go."""
_STRAIGHT_DOWN, _SLIDES, _NUDGES, _PRESSES = 0.2, 0.2, 0.4, 0.25


def hover(hand: Limb, manner: Manner, seconds: float) -> float:
    """Keep the held cards in the air, as still as this player can."""
    rng, (x, y), drift_mm = manner.rng, hand.cards[-1].at_mm, manner.drift_mm * min(1.0, 3 * seconds)
    to_mm = x + rng.uniform(-drift_mm, drift_mm), y + rng.uniform(-drift_mm, drift_mm)
    height_mm = max(3.0, hand.height_mm + rng.uniform(-drift_mm, drift_mm))
    return hand.push(moved(hand.cards, to_mm), seconds, height_mm)


def hang(hand: Limb, manner: Manner) -> float:
    return 0.0 if manner.rng.random() < _STRAIGHT_DOWN else hover(hand, manner, manner.rng.uniform(*_HANGS_S))


def lay_down(match: Match, hand: Limb, manner: Manner, side: Side) -> Act:
    """Bring the held card down on the pile under it. It may skid out of the fingers, and shift the cards beneath."""
    rng, (x, y), heading = manner.rng, hand.cards[-1].at_mm, manner.rng.uniform(0, tau)
    slides = rng.random() < _SLIDES
    far_mm = rng.uniform(2, 9) if slides else rng.uniform(0, 2)
    turn_deg = hand.cards[-1].turn_deg + rng.uniform(-1, 1) * far_mm
    landed = moved(hand.cards, (x + far_mm * cos(heading), y + far_mm * sin(heading)), turn_deg)
    match.closed.add(side)
    seconds = rng.uniform(0.04, 0.07)
    yield hand.throw(landed, seconds) if slides else hand.push(landed, seconds)
    match.closed.discard(side)
    if rng.random() < _NUDGES:
        pile, far_mm = list(match.stage.stack(side)), rng.uniform(0.5, 4)
        for depth, pose in enumerate(pile[:-4:-1], 1):
            to_mm = pose.x_mm + far_mm / depth * cos(heading), pose.y_mm + far_mm / depth * sin(heading)
            (pile[-depth],) = moved((pose,), to_mm, pose.turn_deg + rng.uniform(-1, 1) * far_mm / depth)
        match.stage.put(side, tuple(pile))


def leave(match: Match, hand: Limb, manner: Manner) -> float:
    """The hand has let go. It stays where it is, presses the card down, or draws back at once."""
    rng, (x, y) = manner.rng, hand.tip_mm
    if rng.random() < manner.lingers:
        return rng.uniform(0.08, 0.5) / match.pace
    if rng.random() < _PRESSES and hand.height_mm < 4:
        return hand.shape("press", 0.05) + rng.uniform(0.1, 0.45) / match.pace
    share = min(1.0, rng.uniform(35, 100) / max(1.0, dist(hand.tip_mm, hand.rest_mm)))
    to_mm = x + (hand.rest_mm[0] - x) * share, y + (hand.rest_mm[1] - y) * share
    return hand.go(to_mm, rng.uniform(0.09, 0.18) / match.pace**0.5, rng.uniform(10, 45), slide=True)

"""What one look says of a face over the piles, as the numbers that the card-state model is given.

They hold only what physics guarantees: fingers on a card, one card hiding another, and how cards and hands move.
Nothing in them depends on which pile it is, and those that end in `_a` change sign when the players change places.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

from referee.rules import PLAYERS
from referee.table.observation import Observation, Point, TableDetection
from referee.tracking.card_track import BLINK_S, PLAINLY, lie_alike, turned_deg
from referee.tracking.faces import CARD_MM, FOLLOWED_S, Face, Faces

_PRELUDE_S = 0.8
"""Its story starts this long before it shows, with the hands that came first."""
Row: TypeAlias = tuple[float, ...]


class Itself(NamedTuple):
    """All 0 in a look that does not show it."""

    shows: float = 0.0
    doubt: float = 0.0
    on_top: float = 0.0
    fingers: float = 0.0
    covered: float = 0.0
    cover: float = 0.0
    arm_near: float = 0.0
    under_a: float = 0.0
    size: float = 0.0
    grown: float = 0.0
    moved: float = 0.0
    turned: float = 0.0
    moved_a: float = 0.0
    moved_outwards: float = 0.0
    kept_still: float = 0.0
    is_read_anew: float = 0.0


class Course(NamedTuple):
    begun: float
    age: float
    unseen: float
    least_doubt: float
    off_pile: float
    off_pile_a: float
    off_pile_outwards: float
    shows_elsewhere: float
    came_lately: float
    came_from_a: float


class Around(NamedTuple):
    step: float
    pile_plain: float
    carried: float
    carried_a: float
    tips_on_pile: float
    tips_on_pile_a: float
    pile_cover: float
    pile_under_a: float
    pile_bare: float
    pile_changed: float
    tips: float
    tips_a: float
    tip_outwards: float
    tip_moved: float
    tip_receded: float
    tips_beyond: float
    tips_beyond_a: float
    back_near: float
    side_pile: float


class Others(NamedTuple):
    newer_over: float
    newer_fingers: float
    newer_moved: float
    older_there: float
    older_as_it_lay: float
    other_on_pile: float
    namesake: float
    pile_hidden: float
    pause: float
    pair: float
    is_first: float
    raised: float


NAMES = (*Itself._fields, *Course._fields, *Around._fields, *Others._fields)


class Cues:
    """Follows the faces over the piles, and says what each look shows of them."""

    def __init__(self) -> None:
        self.faces = Faces()
        self._recent: deque[Observation] = deque()

    def update(self, seen: Observation) -> Iterator[tuple[Face, list[Row]]]:
        """A row for each face that is still followed. One that is new has its prelude first."""
        faces, recent = self.faces, self._recent
        last = recent[-1] if recent else seen._replace(t=-math.inf)
        faces.update(seen)
        showing = [face for face in faces.recent if face.last == seen.t]
        for face in (face for face in faces.recent if seen.t - face.last < FOLLOWED_S):
            rows = list(self._prelude(face)) if face.since == seen.t else []
            itself = _itself(face) if face.last == seen.t else Itself()
            course, others = _course(face, faces, seen), _others(face, faces, showing)
            yield face, [*rows, (*itself, *course, *_around(face, seen, last), *others)]
        recent.append(seen)
        while recent[0].t < seen.t - _PRELUDE_S:
            recent.popleft()

    def _prelude(self, face: Face) -> Iterator[Row]:
        before, after = (0.0,) * len(Itself._fields + Course._fields), (0.0,) * len(Others._fields)
        for last, seen in pairwise(self._recent):
            yield (*before, *_around(face, seen, last), *after)


def _itself(face: Face) -> Itself:
    detection, before = face.latest, face.before
    across, along = _offset(face, before.at_mm, detection.at_mm)
    return Itself(
        shows=1.0,
        doubt=_doubt(detection.confidence * (detection.card == face.card)),
        on_top=detection.on_top,
        fingers=math.sqrt(detection.fingers),
        covered=detection.covered,
        cover=math.sqrt(detection.cover),
        arm_near=_near(2 * detection.arm_gap_mm),
        under_a=detection.under_a,
        size=math.tanh(10 * (detection.size - 1)),
        grown=math.tanh(20 * (detection.size - before.size)),
        moved=_moved(face),
        turned=math.log1p(turned_deg(detection, before)),
        moved_a=math.asinh(along),
        moved_outwards=math.asinh(across),
        kept_still=math.log1p(10 * min(FOLLOWED_S, face.last - face.moved_t)),
        is_read_anew=float(detection.read_t == face.last),
    )


def _course(face: Face, faces: Faces, seen: Observation) -> Course:
    outwards, towards_a = _offset(face, seen.piles[face.side].at_mm, face.latest.at_mm)
    then, there = faces.elsewhere.get(face.card, (-math.inf, None)) if face.card else (-math.inf, None)
    lately = math.exp(then - seen.t)
    return Course(
        begun=1.0,
        age=math.log(min(seen.t - face.since, FOLLOWED_S) + 0.1),
        unseen=math.log1p(10 * (seen.t - face.last)),
        least_doubt=_doubt(face.confidence),
        off_pile=math.hypot(outwards, towards_a) / CARD_MM,
        off_pile_a=towards_a / CARD_MM,
        off_pile_outwards=outwards / CARD_MM,
        shows_elsewhere=float(then == seen.t),
        came_lately=lately,
        came_from_a=lately * math.tanh((there.at_mm[1] - seen.middle_y_mm) / CARD_MM) if there else 0.0,
    )


def _around(face: Face, seen: Observation, last: Observation) -> Around:
    pile, at_mm = seen.piles[face.side], face.latest.at_mm
    side_mm = pile.at_mm[0] + 1.5 * CARD_MM * _outwards(face), pile.at_mm[1]
    tips = [[hand.tip_mm for hand in seen.hands if hand.player == player] for player in PLAYERS]
    spots = at_mm, pile.at_mm, side_mm
    (at_a, at_b), (on_a, on_b), (beyond_a, beyond_b) = ([_nearest(to, each) for each in tips] for to in spots)
    lifted = [detection.at_mm for detection in seen.strays if detection.chances]
    of_a, of_b = (_nearest(at_mm, (at for at in lifted if way * (at[1] - at_mm[1]) > 0)) for way in (1, -1))
    nearest = min((*tips[0], *tips[1]), key=lambda tip: math.dist(tip, at_mm), default=at_mm)
    came_from = min((hand.tip_mm for hand in last.hands), key=lambda tip: math.dist(tip, nearest), default=nearest)
    backs = [detection.at_mm for detection in (*pile.cards, *seen.strays) if detection.chances is None]
    return Around(
        step=math.log(min(seen.t - last.t, 1.0)),
        pile_plain=max(
            (detection.confidence * (1 - math.sqrt(detection.fingers)) for detection in pile.cards), default=0.0
        ),
        carried=of_a + of_b,
        carried_a=of_a - of_b,
        tips_on_pile=on_a + on_b,
        tips_on_pile_a=on_a - on_b,
        pile_cover=pile.cover,
        pile_under_a=pile.cover * ((pile.under == "A") - (pile.under == "B")),
        pile_bare=pile.bare,
        pile_changed=pile.changed,
        tips=at_a + at_b,
        tips_a=at_a - at_b,
        tip_outwards=max(at_a, at_b) * _offset(face, at_mm, nearest)[0] / CARD_MM,
        tip_moved=max(at_a, at_b) * math.log1p(math.dist(came_from, nearest)),
        tip_receded=_near(math.dist(came_from, at_mm)) - max(at_a, at_b),
        tips_beyond=beyond_a + beyond_b,
        tips_beyond_a=beyond_a - beyond_b,
        back_near=_nearest(at_mm, backs),
        side_pile=_nearest(side_mm, backs),
    )


def _others(face: Face, faces: Faces, showing: list[Face]) -> Others:
    others = [(other, other.confidence * _overlap(face.latest, other.latest)) for other in showing if other is not face]
    newer, over = max((each for each in others if each[0].since > face.since), key=lambda e: e[1], default=(face, 0.0))
    older = [(other, overlap) for other, overlap in others if other.since <= face.since]
    sure = [other for other in faces.recent if other is not face and other.confidence > PLAINLY]
    earlier = [other for other in sure if other.since < face.since - 2 * BLINK_S]
    beneath = (other.last for other in sure if other.side == face.side and other.since < face.since)
    opposite = (abs(other.since - face.since) for other in sure if other.side != face.side)
    # A card's size on the table is known only roughly, but those that lay on this pile before were measured alike.
    sizes = [each.latest.size for each in earlier if each.side == face.side and each.last - each.moved_t > BLINK_S]
    return Others(
        newer_over=over,
        newer_fingers=over * math.sqrt(newer.latest.fingers),
        newer_moved=over * _moved(newer),
        older_there=max((overlap for _, overlap in older), default=0.0),
        older_as_it_lay=max(
            (overlap for other, overlap in older if lie_alike(other.latest, other.before)), default=0.0
        ),
        other_on_pile=max((other.confidence for other, _ in others if other.side == face.side), default=0.0),
        namesake=float(any(other.card == face.card and other.since < face.since for other in sure)),
        pile_hidden=math.tanh(face.since - max(beneath, default=-math.inf)),
        pause=min(FOLLOWED_S, face.since - max((other.since for other in earlier), default=-math.inf)),
        pair=math.exp(-min(opposite, default=math.inf) / BLINK_S),
        is_first=float(not any(other.side == face.side and other.since < face.since for other in sure)),
        raised=math.tanh(20 * (face.latest.size - median(sizes))) if sizes else 0.0,
    )


def _outwards(face: Face) -> int:
    return 1 if face.side == "right" else -1


def _offset(face: Face, start: Point, end: Point) -> Point:
    """Away from the other pile, and towards player A."""
    return _outwards(face) * (end[0] - start[0]), end[1] - start[1]


def _moved(face: Face) -> float:
    return math.log1p(math.dist(face.latest.at_mm, face.before.at_mm))


def _doubt(confidence: float) -> float:
    return math.log(1.01 - confidence)


def _near(away_mm: float) -> float:
    return math.exp(-away_mm / CARD_MM)


def _nearest(to_mm: Point, points: Iterable[Point]) -> float:
    return _near(min((math.dist(point, to_mm) for point in points), default=math.inf))


def _overlap(one: TableDetection, other: TableDetection) -> float:
    return max(0.0, 1 - (math.dist(one.at_mm, other.at_mm) / (1.2 * CARD_MM)) ** 2)

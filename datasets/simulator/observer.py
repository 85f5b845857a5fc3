"""A game without pictures: what the camera's stages would report, with their kinds of mistake."""

from collections.abc import Iterator, Sequence
from math import dist, hypot
from random import Random
from typing import NamedTuple

from datasets.simulator.game import Game
from datasets.simulator.layout import stock_spot
from datasets.simulator.misreading import quirk, under_fingers
from datasets.simulator.scene import CARD_LENGTH_MM, CARD_WIDTH_MM, MUG_RADIUS_MM, ArmPose, Pose, Scene, Stack
from referee.rules import PLAYERS, Player
from referee.table.observation import Hand, Observation, Place, Point, TableDetection

_HALF_WIDTH_MM, _HALF_LENGTH_MM = CARD_WIDTH_MM / 2, CARD_LENGTH_MM / 2
_AT_STOCK_MM, _AT_PILE_MM = 36.0, 85.0
"""A card this near a place is taken to be at it, even if it is only held there."""
_PEEPS_MM = 48.0
"""A card this far from those above it still looks uncovered."""
_SHARP_MM_S = 500.0
_BEHIND_ROW_MM = 110.0
_SETTLES_S = 0.4
"""How long the table stays lost after the light or the camera has moved."""
_DROPOUT, _HAND_DROPOUT, _HAND_LOST = 0.004, 0.03, 0.002
"""Chances a look that a card is not found, that a hand is not, and that a hand is lost for up to a second."""
_GRIPPED, _LIFTED = 0.13, 1.04
"""The least share of a held card that fingers hide, and how much larger it looks."""
_ONE_HAND_MM = 55.0
"""Two hands whose fingertips are this close are seen as one, which may be given to either player."""


class _Arm(NamedTuple):
    player: Player
    x_mm: float
    y_mm: float
    along_x: float
    along_y: float


def observe(game: Game, seed: int, rate_hz: float = 15) -> Iterator[Observation]:
    observer, rng = _Observer(game, seed), Random(seed)
    dropped = [(m.start, m.end) for m in game.mishaps if m.kind == "dropped_frames"]
    blind = [(m.start, m.end + _SETTLES_S) for m in game.mishaps if m.kind in ("lights", "bump")]
    for frame in range(int(game.duration_s * rate_hz) + 1):
        t = (frame + 0.1 * rng.random()) / rate_hz
        if not any(start <= t < end for start, end in dropped + blind):
            yield observer.look(t, game.scene_at(t))


def cover(at_mm: Point, arms: Sequence[_Arm]) -> tuple[float, Player | None, float]:
    """The share of a card there that is under the arms, whose is uppermost, and the gap to the nearest."""
    x, y = at_mm
    covered, under, gap_mm = 0.0, None, 200.0
    for player, tip_x, tip_y, along_x, along_y in arms:
        back = (x - tip_x) * along_x + (y - tip_y) * along_y
        half_mm = 28.0 if back < 0 else 28.0 + 0.25 * back if back < 64 else 44.0 if back < 150 else 33.0
        across = _HALF_WIDTH_MM + half_mm - abs((x - tip_x) * along_y - (y - tip_y) * along_x)
        ahead = -back - _HALF_LENGTH_MM
        if across > 0 > ahead:
            share = min(across, 2 * half_mm, CARD_WIDTH_MM) / CARD_WIDTH_MM * min(1.0, back / CARD_LENGTH_MM + 0.5)
            covered, under, gap_mm = covered + share * (1 - covered), player, 0.0
        elif gap_mm:
            gap_mm = min(gap_mm, hypot(max(0.0, ahead), max(0.0, -across)))
    return covered, under, gap_mm


class _Observer:
    def __init__(self, game: Game, seed: int) -> None:
        self._rng = Random(f"observer {seed}")
        self._places = game.layout.places
        self._spots = [stock_spot(player, place) for player in PLAYERS for place in range(self._places)]
        self._spots += ["left", "right"]
        self._at_mm = [game.layout.homes[spot] for spot in self._spots]
        self._reach_mm = game.layout.row_mm + _BEHIND_ROW_MM
        self._table: object = None
        self._stacks: list[Stack] = [()] * len(self._spots)
        self._strays: list[Pose] = []
        self._elsewhere: list[Pose] = []
        self._kept: list[tuple[TableDetection, ...] | None] = [None] * len(self._spots)
        """What each place showed, until something passes over it."""
        self._changed = [False] * len(self._spots)
        self._lost_until: dict[tuple[Player, bool], float] = {}
        self._fingers_mm = {player: self._rng.uniform(0, 25) for player in PLAYERS}
        """Thin fingertips go unseen, so a hand seems this much shorter."""

    def look(self, t: float, scene: Scene) -> Observation:
        if scene.stacks is not self._table:
            self._restack(scene)
        arms, seen_arms, hands = self._arms(t, scene.arms)
        held = [(arm.load.pose(-1), arm.load.speed_mm_s) for arm in scene.arms if arm.load]
        held += [(pose, 0.0) for pose in self._strays]
        places = []
        for index, at_mm in enumerate(self._at_mm):
            on_pile = index >= 2 * self._places
            covered, under, _ = cover(at_mm, seen_arms)
            over = [each for each in held if dist(each[0].at_mm, at_mm) < _AT_PILE_MM] if held else []
            if scene.mug_mm and dist(scene.mug_mm, at_mm) < MUG_RADIUS_MM + 20:
                detections: tuple[TableDetection, ...] = ()
                self._kept[index] = None
            else:
                detections = self._lying(index, t, arms, seen_arms, [pose for pose, _ in over])
                detections += tuple(self._held(over, index, t, arms, seen_arms))
            bare = not (self._stacks[index] or over or detections or scene.mug_mm) and covered < 0.4
            bare |= bool(
                scene.mug_mm
                and not self._stacks[index]
                and not over
                and dist(scene.mug_mm, at_mm) > 90
                and covered < 0.4
            )
            changed = on_pile and self._changed[index] and not covered
            self._changed[index] &= not changed
            places.append(
                Place(at_mm, detections if on_pile else detections[-1:], bare, covered, under, float(changed))
            )
        rows = {"A": places[: self._places], "B": places[self._places : -2]}
        strays = [
            TableDetection(
                pose.at_mm, pose.turn_deg % 180, ((pose.card, 0.9),) if pose.face_up else None, t, 0.97, share, gap_mm
            )
            for pose in (*self._elsewhere, *(pose for pose, speed_mm_s in held if speed_mm_s < _SHARP_MM_S))
            if abs(pose.y_mm) < self._reach_mm and all(dist(pose.at_mm, at_mm) > _AT_STOCK_MM for at_mm in self._at_mm)
            for share, _, gap_mm in [cover(pose.at_mm, seen_arms)]
            if share < 0.5 and (not pose.face_up or gap_mm == 0)
        ]
        return Observation(t, rows, {"left": places[-2], "right": places[-1]}, hands, strays)  # type: ignore[arg-type]

    def _restack(self, scene: Scene) -> None:
        self._table = scene.stacks
        for index, spot in enumerate(self._spots):
            if (stack := scene.stacks.get(spot, ())) != self._stacks[index]:
                if stack:
                    pull = 0.35 if spot in ("left", "right") and self._stacks[index] else 1.0
                    x, y = (
                        old + pull * (new - old) for old, new in zip(self._at_mm[index], stack[-1].at_mm, strict=True)
                    )
                    self._at_mm[index] = x, y
                self._stacks[index], self._kept[index], self._changed[index] = stack, None, True
        self._elsewhere = [stack[-1] for spot, stack in scene.stacks.items() if spot not in self._spots and stack]
        self._strays = [pose for pose in self._elsewhere if pose.face_up and abs(pose.y_mm) < self._reach_mm]

    def _arms(self, t: float, poses: Sequence[ArmPose]) -> tuple[list[_Arm], list[_Arm], list[Hand]]:
        """The arms that are over the table, those of them that are found, and the hands that are reported."""
        random, arms, found = self._rng.random, [], []
        hands: list[Hand] = []
        for pose in poses:
            (x, y), (elbow_x, elbow_y) = pose.tip_mm, pose.elbow_mm
            if abs(y) >= self._reach_mm:
                continue
            length = hypot(elbow_x - x, elbow_y - y)
            along_x, along_y = (elbow_x - x) / length, (elbow_y - y) / length
            arms.append(_Arm(pose.player, x, y, along_x, along_y))
            if random() < _HAND_LOST:
                self._lost_until[pose.player, pose.right] = t + random()
            if t < self._lost_until.get((pose.player, pose.right), 0.0):
                continue
            short_mm = self._fingers_mm[pose.player]
            x, y = x + short_mm * along_x + 10 * (random() - 0.5), y + short_mm * along_y + 10 * (random() - 0.5)
            found.append(_Arm(pose.player, x, y, along_x, along_y))
            twin = next((hand for hand in hands if dist(hand.tip_mm, (x, y)) < _ONE_HAND_MM), None)
            if twin and random() < 0.5:
                hands[hands.index(twin)] = Hand(pose.player, (x, y))
            elif not twin and random() > _HAND_DROPOUT:
                hands.append(Hand(pose.player, (x, y)))
        return arms, found, hands

    def _lying(
        self, index: int, t: float, arms: list[_Arm], seen_arms: list[_Arm], over: list[Pose]
    ) -> tuple[TableDetection, ...]:
        stack, on_pile = self._stacks[index], index >= 2 * self._places
        if not stack or self._rng.random() < _DROPOUT:
            return ()
        top = stack[-1]
        hidden = any(dist(pose.at_mm, top.at_mm) < _PEEPS_MM + 10 for pose in over)
        covered, _, gap_mm = cover(top.at_mm, arms)
        if hidden or covered > 0.05:
            self._kept[index] = None
            return () if hidden else tuple(self._touched(top, t, covered, seen_arms))
        if (kept := self._kept[index]) is None:
            kept = self._kept[index] = tuple(self._afresh(stack, t, on_pile))
        if on_pile and arms:
            gap_mm = cover(top.at_mm, seen_arms)[2]
            return tuple(detection._replace(arm_gap_mm=gap_mm) for detection in kept)
        return kept

    def _afresh(self, stack: Stack, t: float, on_pile: bool) -> Iterator[TableDetection]:
        rng, top = self._rng, stack[-1]
        kind, chances = quirk(rng, top.card, on_pile)
        if kind == "read":
            yield self._detection(top, t)._replace(chances=chances if top.face_up else None)
        if on_pile and len(stack) > 1 and stack[-2].face_up:
            under = stack[-2]
            if kind == "beneath" or (dist(under.at_mm, top.at_mm) > _PEEPS_MM and rng.random() < 0.7):
                yield self._detection(under, t)._replace(
                    chances=((under.card, rng.uniform(0.6, 0.99)),), on_top=rng.uniform(0.55, 0.95)
                )

    def _held(
        self, over: list[tuple[Pose, float]], index: int, t: float, arms: list[_Arm], seen_arms: list[_Arm]
    ) -> Iterator[TableDetection]:
        on_pile = index >= 2 * self._places
        for pose, speed_mm_s in over:
            away_mm = dist(pose.at_mm, self._at_mm[index])
            is_held = pose not in self._strays
            nearest = away_mm <= min(dist(pose.at_mm, at_mm) for at_mm in self._at_mm)
            if (
                nearest
                and (pose.face_up if on_pile else away_mm < _AT_STOCK_MM)
                and pose.width > 0.8
                and speed_mm_s < _SHARP_MM_S
            ):
                for detection in self._touched(pose, t, cover(pose.at_mm, arms)[0], seen_arms):
                    yield (
                        detection._replace(fingers=max(detection.fingers, _GRIPPED), size=_LIFTED)
                        if is_held
                        else detection
                    )

    def _touched(self, pose: Pose, t: float, covered: float, seen_arms: list[_Arm]) -> Iterator[TableDetection]:
        rng = self._rng
        if covered < 0.4 + 0.3 * rng.random():
            seen_cover, under, gap_mm = cover(pose.at_mm, seen_arms)
            chances = under_fingers(rng, pose.card, covered) if pose.face_up else None
            yield self._detection(pose, t)._replace(
                chances=chances,
                on_top=rng.uniform(0.7, 1.0),
                cover=seen_cover,
                arm_gap_mm=gap_mm,
                fingers=covered,
                under_a=seen_cover * ((under == "A") - (under == "B")),
            )

    def _detection(self, pose: Pose, t: float) -> TableDetection:
        random = self._rng.random
        at_mm = pose.x_mm + 5 * (random() - random()), pose.y_mm + 5 * (random() - random())
        return TableDetection(at_mm, (pose.turn_deg + 6 * (random() - random())) % 180, None, t, 0.97)

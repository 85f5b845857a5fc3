"""A game without pictures: what the camera's stages would report, with their kinds of mistake."""

from collections.abc import Iterator, Sequence
from math import dist, hypot
from random import Random
from typing import NamedTuple

from referee.rules import PLAYERS, RANKS, SUITS, Card, Player
from referee.simulator.game import Game
from referee.simulator.layout import stock_spot
from referee.simulator.scene import CARD_LENGTH_MM, CARD_WIDTH_MM, MUG_RADIUS_MM, Pose, Scene
from referee.observation import Hand, Observation, Point, Sight

_HALF_WIDTH_MM, _HALF_LENGTH_MM = CARD_WIDTH_MM / 2, CARD_LENGTH_MM / 2
_AT_PLACE_MM = 32.0
"""A held card this near a place is taken for that place's top card."""
_SHARP_MM_S, _LOOSE_MM_S = 350.0, 650.0
"""Faster than these, a card is a blur at a place, and is not found at all elsewhere."""
_BEHIND_ROW_MM = 110.0
_SETTLES_S = 0.4
"""How long the table stays lost after the light or the camera has moved."""
_REREAD, _DROPOUT, _SURE_BUT_WRONG = 0.12, 0.006, 0.0004
"""Chances a frame that a still card is read afresh, is not found, and is confidently misread."""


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
        if dropped and any(start <= t < end for start, end in dropped):
            continue
        if blind and any(start <= t < end for start, end in blind):
            yield observer.nothing(t)
        else:
            yield observer.look(t, game.scene_at(t))


def cover(at_mm: Point, arms: Sequence[_Arm]) -> tuple[float, Player | None]:
    """The share of a card there that is under the arms, and whose is uppermost. An arm is a tapering strip."""
    x, y = at_mm
    covered, under = 0.0, None
    for player, tip_x, tip_y, along_x, along_y in arms:
        back = (x - tip_x) * along_x + (y - tip_y) * along_y
        if back <= -_HALF_LENGTH_MM:
            continue
        half_mm = 28.0 if back < 0 else 28.0 + 0.25 * back if back < 64 else 44.0 if back < 150 else 33.0
        across = _HALF_WIDTH_MM + half_mm - abs((x - tip_x) * along_y - (y - tip_y) * along_x)
        if across > 0:
            share = min(across, 2 * half_mm, CARD_WIDTH_MM) / CARD_WIDTH_MM * min(1.0, back / CARD_LENGTH_MM + 0.5)
            covered, under = covered + share * (1 - covered), player
    return covered, under


class _Observer:
    def __init__(self, game: Game, seed: int) -> None:
        self._random = Random(f"observer {seed}").random
        self._places = game.layout.places
        self._spots = [stock_spot(player, place) for player in PLAYERS for place in range(self._places)]
        self._spots += ["left", "right"]
        self._homes = [game.layout.homes[spot] for spot in self._spots]
        self._reach_mm = game.layout.row_mm + _BEHIND_ROW_MM
        self._stacks: object = None
        self._tops: list[tuple[Pose | None, Point]] = []
        self._dropped: list[Pose] = []
        self._kept: list[tuple[Pose | None, Sight] | None] = [None] * len(self._spots)

    def nothing(self, t: float) -> Observation:
        return self._observation(t, [Sight("hidden", home) for home in self._homes], [], [])

    def look(self, t: float, scene: Scene) -> Observation:
        random, kept = self._random, self._kept
        if scene.stacks is not self._stacks:
            self._restack(scene)
        arms, hands, held = [], [], []
        for _, player, _, (x, y), (elbow_x, elbow_y), load, _ in scene.arms:
            if load:
                held.append((load.pose(-1), load.speed_mm_s))
            if abs(y) < self._reach_mm:
                length = hypot(elbow_x - x, elbow_y - y)
                if abs(y) < self._reach_mm - 45:
                    arms.append(_Arm(player, x, y, (elbow_x - x) / length, (elbow_y - y) / length))
                if random() > 0.02:
                    hands.append(Hand(player, (x + 12 * (random() - 0.5), y + 12 * (random() - 0.5))))

        over, loose = self._held(held, arms) if held else ({}, [])
        loose += [
            sight for pose in self._dropped if (sight := self._see(pose, pose.at_mm, *cover(pose.at_mm, arms))).card
        ]
        sights = []
        for index, (top, at_mm) in enumerate(self._tops):
            covered, under = cover(at_mm, arms) if arms else (0.0, None)
            luck = random()
            if index in over:
                sight = over[index]
            elif luck < _DROPOUT or (scene.mug_mm and dist(scene.mug_mm, at_mm) < MUG_RADIUS_MM + 20):
                sight = Sight("hidden", at_mm, cover=covered, under=under)
            elif luck > 1 - _SURE_BUT_WRONG and top and top.face_up and covered < 0.5:
                sight = Sight("face", at_mm, self._misread(top.card), 0.95, top.turn_deg % 180, covered, under)
            elif covered:
                sight = self._see(top, at_mm, covered, under)
            elif luck > _REREAD and (last := kept[index]) and last[0] is top:
                sight = last[1]
            else:
                sight = self._see(top, at_mm, 0.0, None)
                kept[index] = top, sight
            sights.append(sight)
        return self._observation(t, sights, hands, loose)

    def _restack(self, scene: Scene) -> None:
        self._stacks = scene.stacks
        tops = [stack[-1] if (stack := scene.stacks.get(spot)) else None for spot in self._spots]
        self._tops = [(top, top.at_mm if top else home) for top, home in zip(tops, self._homes, strict=True)]
        elsewhere = [stack[-1] for spot, stack in scene.stacks.items() if spot not in self._spots]
        self._dropped = [pose for pose in elsewhere if pose.face_up and abs(pose.y_mm) < self._reach_mm]

    def _held(self, held: list[tuple[Pose, float]], arms: list[_Arm]) -> tuple[dict[int, Sight], list[Sight]]:
        """What moving cards make of the places that they are over, and those that are over none."""
        over, loose = {}, []
        for pose, speed_mm_s in held:
            x, y = at_mm = pose.at_mm
            covered, under = cover(at_mm, arms)
            readable, placed = pose.width > 0.8, False
            for index, (_, place_mm) in enumerate(self._tops):
                across, along = abs(x - place_mm[0]), abs(y - place_mm[1])
                if across >= CARD_WIDTH_MM or along >= CARD_LENGTH_MM:
                    continue
                there = hypot(across, along) < _AT_PLACE_MM
                placed |= there
                if there and readable and speed_mm_s < _SHARP_MM_S:
                    over[index] = self._see(pose, at_mm, covered, under)
                elif (1 - across / CARD_WIDTH_MM) * (1 - along / CARD_LENGTH_MM) > 0.2:
                    hidden, hider = cover(place_mm, arms)
                    over[index] = Sight("hidden", place_mm, cover=hidden, under=hider)
            found = not placed and readable and speed_mm_s < _LOOSE_MM_S and abs(y) < self._reach_mm
            if found and (sight := self._see(pose, at_mm, covered, under)).card:
                loose.append(sight)
        return over, loose

    def _see(self, pose: Pose | None, at_mm: Point, covered: float, under: Player | None) -> Sight:
        random = self._random
        if covered > 0.42 + 0.16 * random():
            return Sight("hidden", at_mm, None, 0.0, 0.0, covered, under)
        if pose is None:
            return Sight("empty", at_mm, None, 0.0, 0.0, covered, under)
        seen_mm = at_mm[0] + 4 * (random() - random()), at_mm[1] + 4 * (random() - random())
        turn_deg = (pose.turn_deg + 3 * (random() - random())) % 180
        if not pose.face_up:
            return Sight("back", seen_mm, None, 0.0, turn_deg, covered, under)
        if random() < 0.005 + 0.6 * covered * covered:
            return Sight("face", seen_mm, self._misread(pose.card), 0.2 + 0.5 * random(), turn_deg, covered, under)
        return Sight("face", seen_mm, pose.card, 0.999 - (0.03 + covered) * random() ** 3, turn_deg, covered, under)

    def _misread(self, card: Card) -> Card:
        """Another rank, or the other suit of its colour."""
        if self._random() < 0.35:
            return Card(card.rank, SUITS[-1 - SUITS.index(card.suit)])
        return Card((card.rank + int(self._random() * (len(RANKS) - 1))) % len(RANKS) + 1, card.suit)

    def _observation(self, t: float, sights: list[Sight], hands: list[Hand], loose: list[Sight]) -> Observation:
        places = self._places
        rows: dict[Player, Sequence[Sight]] = {"A": sights[:places], "B": sights[places : 2 * places]}
        return Observation(t, rows, {"left": sights[-2], "right": sights[-1]}, hands, loose)

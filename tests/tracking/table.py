"""A table acted out in plain observations, so that a tracker test reads like a few lines of a game."""

import math
from itertools import count

from referee.rules import PLAYERS, SIDES, Card, Rules
from referee.table.observation import Hand, Observation, Place, TableDetection
from referee.tracking.tracker import Tracker

LOOK_S = 1 / 30
ROW_Y = {"A": 140.0, "B": -140.0}
PILE_AT = {"left": (-70.0, 0.0), "right": (70.0, 0.0)}


class Table:
    """A place shows a card's name, `#` for a back or `_` for bare table."""

    def __init__(self, a, b, rules=(), piles=("_", "_"), second_look=None, strays=None):
        self.tracker = Tracker(Rules.named(rules), second_look)
        self.rows = {"A": a.split(), "B": b.split()}
        self.piles = {side: [] for side in SIDES}
        self.tips, self.hidden, self.unsure = {}, set(), set()
        self.misread, self.unseen_hands = {}, set()
        """What a card is taken for and how surely, and the hands that the camera does not find."""
        self.held, self.covers, self.covered_by = {}, {}, None
        self.carried = {}
        """The card in each hand that is on its way to a pile or from one, and how it is turned."""
        self.strays, self.seen = dict(strays or {}), []
        """The cards at no place, by where they lie, and every observation so far."""
        self.events, self.t = [], 0.0
        self._turns = count(0, 17)
        for side, name in zip(SIDES, piles, strict=True):
            if name != "_":
                self.put(side, name)
        self.wait(1.0)

    def put(self, side, name):
        self.piles[side].append((name, next(self._turns) % 180))

    def place_at(self, player, place):
        return (80.0 * (place - 2) * (1 if player == "A" else -1), ROW_Y[player])

    def wait(self, seconds):
        for _ in range(round(seconds / LOOK_S)):
            self.t += LOOK_S
            rows = {
                p: [self._detection((p, i), n, self.place_at(p, i)) for i, n in enumerate(self.rows[p])]
                for p in PLAYERS
            }
            piles = {}
            for side in SIDES:
                x, y = PILE_AT[side]
                pile = self._over(side)
                piles[side] = pile._replace(
                    at_mm=(x, y), cover=self.covers.get(side, pile.cover), under=pile.under or self.covered_by
                )
            hands = [Hand(hand[0], tip) for hand, tip in self._seen_tips()]
            strays = [
                detection for at, name in self.strays.items() for detection in self._detection(at, name, at).cards
            ]
            self.seen.append(Observation(self.t, rows, piles, hands, strays))
            self.events += self.tracker.update(self.seen[-1])

    def _over(self, side):
        """A card in a hand hides the pile, looks larger, and has fingers on it even if the hand is not found."""
        x, y = PILE_AT[side]
        lifted = [(card, self.tips[hand]) for hand, card in self.carried.items()]
        for (name, turn), at in lifted:
            if math.dist(at, (x, y)) < 60:
                pile = self._detection(side, name, at, turn)
                return pile._replace(
                    cards=tuple(detection._replace(fingers=0.25, size=1.05) for detection in pile.cards)
                )
        name, turn = self.held.get(side) or (self.piles[side] or [("_", 0)])[-1]
        return self._detection(side, name, (x, y), turn)

    def _seen_tips(self):
        return [(hand, tip) for hand, tip in self.tips.items() if hand not in self.unseen_hands]

    def _detection(self, key, name, at, turn=0):
        under = [hand[0] for hand, tip in self._seen_tips() if math.dist(tip, at) < 35]
        cover, under = (0.35, under[-1]) if under else (0.0, None)
        if key in self.hidden:
            return Place(at, cover=0.9 if under else 0.0, under=under)
        if name == "_":
            return Place(at, bare=True, cover=cover, under=under)
        gap_mm = min((max(0, math.dist(tip, at) - 45) for _, tip in self._seen_tips()), default=200)
        name, confidence = self.misread.get(name, (name, 0.8 if name in self.unsure else 0.99))
        chances = None if name == "#" else ((Card.parse(name), confidence),)
        under_a = cover * ((under == "A") - (under == "B"))
        detection = TableDetection(at, turn, chances, self.t, 1.0, cover, gap_mm, cover, under_a=under_a)
        return Place(at, (detection,), cover=cover, under=under)

    def move(self, hand, to, seconds=0.15):
        """`hand` is a player, or a player and a mark for their other hand, such as "A2"."""
        x, y = self.tips.get(hand, (to[0], 1.7 * ROW_Y[hand[0]]))
        steps = round(seconds / LOOK_S)
        for step in range(1, steps + 1):
            self.tips[hand] = (x + (to[0] - x) * step / steps, y + (to[1] - y) * step / steps)
            self.wait(LOOK_S)

    def withdraw(self, hand):
        self.move(hand, (self.tips[hand][0], 1.7 * ROW_Y[hand[0]]))
        del self.tips[hand]

    def pick(self, hand, place, leaves="#"):
        player = hand[0]
        self.move(hand, self.place_at(player, place))
        name, self.rows[player][place] = self.rows[player][place], leaves
        return name

    def lay(self, hand, name, side):
        self.tips.setdefault(hand, (PILE_AT[side][0], 1.7 * ROW_Y[hand[0]]))
        self.carried[hand] = name, next(self._turns) % 180
        self.move(hand, PILE_AT[side])
        self.piles[side].append(self.carried.pop(hand))
        self.wait(0.1)
        self.withdraw(hand)

    def play(self, player, place, side, leaves="#"):
        self.lay(player, self.pick(player, place, leaves), side)

    def dangle(self, player, place, tip, seconds):
        """Hold a card over a pile, at `tip`, and put it back in the row."""
        name = self.pick(player, place)
        self.carried[player] = name, 90
        self.move(player, tip)
        self.wait(seconds)
        self.move(player, self.place_at(player, place))
        del self.carried[player]
        self.rows[player][place] = name
        self.withdraw(player)

    def turn(self, player, place, name):
        self.rows[player][place] = name
        self.wait(0.3)

    def spit(self, left=None, right=None):
        for player, side, name in (("B", "left", left), ("A", "right", right)):
            if name:
                self.lay(player, name, side)
        self.wait(0.2)

    def take_back(self, player, side, place):
        self.move(player, PILE_AT[side])
        self.wait(0.1)
        self.carried[player] = self.piles[side].pop()
        self.move(player, self.place_at(player, place))
        name, _ = self.carried.pop(player)
        self.rows[player][place] = name
        self.withdraw(player)
        self.wait(0.2)

    def slap(self, player, side):
        self.move(player, PILE_AT[side], 0.1)
        self.hidden.add(side)

    def gather(self):
        self.tips, self.hidden, self.piles = {}, set(), {side: [] for side in SIDES}
        self.rows = {player: ["_"] * len(row) for player, row in self.rows.items()}
        self.wait(2.0)

    def deal(self, a, b):
        self.rows = {"A": a.split(), "B": b.split()}
        self.wait(1.0)

    def told(self, *kinds):
        """The events of those kinds in the order in which they happened, as lines such as "play A 5H on 4C"."""
        if {"play", "spit", "take_back"} & set(kinds):
            self.settle()
        elif "illegal_play" in kinds:
            self.wait(0.2)
        lines = []
        for event in sorted(self.events, key=lambda event: (event.t, event.type in ("foul", "suspicion"))):
            if event.type in kinds:
                words = [event.type, event.player, event.card, event.on and f"on {event.on}"]
                words.append(event.reason if event.type != "deal_end" else None)
                lines.append(" ".join(str(word) for word in words if word))
        return lines

    def settle(self):
        """Legal cards are logged a moment after they land."""
        self.wait(1.6)

    def last(self, kind):
        return next(event for event in reversed(self.events) if event.type == kind)

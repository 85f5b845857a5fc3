"""Following a whole game: finding each deal, and carrying the card counts from one to the next."""

import math
from collections import deque
from dataclasses import replace
from typing import Literal

from referee.events.event import Event
from referee.observation import Observation, SecondLook
from referee.rules import PLAYERS, SIDES, Card, Player, Position, Rules
from referee.tracking import dealing, odds
from referee.tracking.account import GUESSED, Account
from referee.tracking.deal import DealTracker
from referee.tracking.hands import Hands
from referee.tracking.house_rules import HouseRules
from referee.tracking.legibility import Legibility
from referee.tracking.share_out import ShareOut
from referee.tracking.stalls import STILL_S, Patience
from referee.tracking.tracks import Tracks
from referee.tracking.view import with_table
from referee.view import GameView, Phase

_BEGUN_S = 2.5
"""A card in the middle this soon after it was bare is a first spit card."""


class Tracker:
    """Feed it one observation at a time; it returns what happened."""

    def __init__(
        self, rules: Rules, second_look: SecondLook | None = None, house_rules: HouseRules | None = None
    ) -> None:
        """`house_rules` carries what was noticed in an earlier game."""
        self.house_rules, self._second_look = house_rules or HouseRules(rules), second_look
        self.owned = dict.fromkeys(PLAYERS, rules.cards_each)
        """Each player's cards at the start of this deal, or of the next."""
        self.doubt = 0
        """By how many cards those counts may be out."""
        self.given: frozenset[Player] = frozenset()
        """The players whose counts a person has put right in this deal."""
        self.started_with: Player | None = None
        """Whose count was last given before a deal."""
        self.held = False
        self.deal: DealTracker | None = None
        self.share_out: ShareOut | None = None
        self.before_overrule: dict[tuple[str, float], tuple[DealTracker, ShareOut]] = {}
        """How this deal had ended when each call about its end was overruled, by the call's type and time."""
        self.now = 0.0
        self._hands = Hands()
        self.tracks = Tracks(self._hands)
        self.patience = Patience()
        self._legibility = Legibility()
        self._recent: deque[Observation] = deque(maxlen=180)
        self._bare_t = -math.inf
        """When the middle of the table was last bare."""
        self._last: Position | None = None
        """How the last deal stood when it ended or was lost."""
        self._last_t = self._gathered_t = -math.inf
        self._unproven = False
        """What was joined may be cards that only lie like a game."""

    @property
    def rules(self) -> Rules:
        return self.house_rules.rules

    def update(self, seen: Observation) -> list[Event]:
        self.now = seen.t
        self._recent.append(seen)
        self._hands.update(seen)
        clues = self.tracks.update(seen)
        if all((track := self.tracks.showing.get(side)) and track.shows == "bare" for side in SIDES):
            self._bare_t = seen.t
        events = []
        if self.deal and not self.share_out:
            events = self._judge(self.deal, self.deal.follow(seen, clues))
        elif self.deal and self.share_out:
            if self.share_out.is_settling(seen) and self.deal.follow(seen, clues):
                self.share_out.recount(self.deal.search.counted)
                events = self.deal.plays.update(seen.t, may_accuse=False)
            elif self.deal.plays.is_behind:
                events = self.deal.plays.update(seen.t, may_accuse=False, last_chance=True)
            events += self.share_out.update(seen, seen.t)
        return events + (self._look_for_deal() if self.deal is None or self.share_out else [])

    def finish(self) -> list[Event]:
        """No more will be seen: log the cards that were still waiting to be judged."""
        return self.deal.plays.update(self.now, False, last_chance=True) if self.deal and not self._unproven else []

    def lose_sight(self) -> None:
        self._hands.lose_sight()

    def lose_count(self) -> None:
        """The game began before the picture did."""
        self.doubt = GUESSED

    @property
    def pace(self) -> Literal["race", "play", "lull"]:
        """How closely the table must be watched."""
        if self.deal and not self.share_out:
            return "race" if len(self._hands.are_out()) == 2 else "play"
        if self.phase == "slapping":
            return "race"
        shown = self.tracks.showing
        is_dealt = all(track.shows == "face" for spot, track in shown.items() if spot not in SIDES)
        return "lull" if self._bare_t == self.now and self._last and not is_dealt else "play"

    def _judge(self, deal: DealTracker, news: bool) -> list[Event]:
        now, events = self.now, []
        if self._unproven and news and self._shows_play(deal):
            self._unproven = False
            events.append(Event("resync", now, now, reason="joined", estimated=True))
        if not self._unproven:
            events += self._legibility.update(self.rules, self.tracks, now) if news else []
            events += deal.calls(news, self._legibility.is_legible)
            if ending := deal.ending():
                deck = sum(self.owned.values())
                self.share_out = ShareOut(self.rules, ending, deal.search.accounts[0], self._hands, deck, self.given)
                self.started_with = None
                self._last, self._last_t = self.share_out.account.position, now
                events += deal.plays.update(now, may_accuse=False, last_chance=True, until_t=ending.t)
                return events + self.share_out.begin(self._recent, now)
        if deal.is_lost:
            position = deal.search.accounts[0].position
            if not self._unproven and (position.tops or self._hands.blind_s(now - 5, now) > 2):
                self._last, self._last_t, self.doubt = position, now, GUESSED
            self.deal = None
        return events

    def _shows_play(self, deal: DealTracker) -> bool:
        """A hand has been seen to lay a card as a player would."""
        return any(
            act.type in ("play", "spit")
            and not act.reason
            and self._hands.visits(act.player, act.pile, act.t - 0.3, act.t + 0.3)
            and deal.search.support(act, exactly=False) > odds.CALL_SHARE
            for act in deal.search.best.story
        )

    def _look_for_deal(self) -> list[Event]:
        rules, tracks, now = self.rules, self.tracks, self.now
        self._gathered_t = now if self._bare_t > self._last_t and self._old_rows_have_gone() else self._gathered_t
        gathered = self._gathered_t > self._last_t
        owned, _ = self._next_counts()
        if gathered and self._bare_t == now and (wait_s := dealing.wait_for_rows_s(rules, tracks, owned)):
            lain_t = max(track.since for spot, track in tracks.showing.items() if spot not in SIDES)
            if now - lain_t > wait_s and now - self._hands.moved_t > max(STILL_S, wait_s - 1):
                return self._start_deal(now, None)
        elif gathered and now - self._bare_t < _BEGUN_S:
            if (faces := dealing.pile_faces(tracks, now)) and dealing.are_nearly_dealt(rules, tracks):
                return self._start_deal(min(track.since for track in faces), "begun")
        elif (gathered or not self.share_out) and dealing.is_under_way(rules, tracks, now):
            followed = self._last if not self.share_out and self._bare_t < self._last_t else None
            self.owned, self.doubt = owned, GUESSED
            self._start(dealing.joined_deal(rules, tracks, now, followed))
            self._unproven = followed is None
            return [] if self._unproven else [Event("resync", now, now, reason="joined", estimated=True)]
        return []

    def _next_counts(self) -> tuple[dict[Player, int], int]:
        share_out = self.share_out
        if share_out is None:
            return self.owned, self.doubt
        if share_out.over:
            return dict.fromkeys(PLAYERS, self.rules.cards_each), 0
        return (share_out.counts, share_out.doubt) if share_out.counts else share_out.guess()

    def _old_rows_have_gone(self) -> bool:
        """The piles of a blocked deal are taken before its rows are, which must not pass for the next deal's."""
        if self._last is None:
            return True
        tops: dict[object, Card] = {
            (player, place): cards[-1]
            for player in PLAYERS
            for place, cards in enumerate(self._last.row(player).face_up)
            if cards
        }
        still_there = sum(track.card == tops[spot] for spot, track in self.tracks.showing.items() if spot in tops)
        return still_there <= max(1, len(tops) / 2)

    def _start_deal(self, t: float, reason: str | None) -> list[Event]:
        self.owned, self.doubt = self._next_counts()
        if reason is None and not dealing.match_counts(self.rules, self.tracks, self.owned):
            self.owned, self.doubt = dict.fromkeys(PLAYERS, self.rules.cards_each), GUESSED
        if self.rules.own_decks and self.doubt:
            self.owned, self.doubt = dict.fromkeys(PLAYERS, self.rules.cards_each), 0
        self.restart()
        assert self.deal
        self.deal.stalls.called_t = None if self.held or reason else self.now
        cards = dict(self.owned) if self.doubt < GUESSED else None
        return [
            Event(
                "deal",
                t,
                self.now,
                reason=reason,
                cards=cards,
                estimated=bool(self.doubt) or None,
                held=self.held or None,
            )
        ]

    def restart(self) -> None:
        """Follow the rows that are on the table as a fresh deal of the cards that the players own."""
        self._start(dealing.fresh_deal(self.rules, self.owned, self.doubt))

    def _start(self, account: Account) -> None:
        self.deal = DealTracker(
            self.house_rules, account, self.tracks, self._hands, self.patience, self._second_look, self._recent[-1]
        )
        self.share_out, self._unproven, self.given = None, False, frozenset()
        self.before_overrule.clear()

    @property
    def phase(self) -> Phase:
        if self.share_out:
            slapping = self.share_out.awaits_slap and self._bare_t < self._last_t
            return "over" if self.share_out.over else "slapping" if slapping else "between_deals"
        if self.deal is None:
            return "between_deals" if self._last else "searching"
        position = self.deal.search.best.position
        stalled = position.to_spit or self.deal.stalls.called_t is not None
        return "ready" if not position.tops else "stalled" if stalled else "playing"

    def view(self) -> GameView:
        game = GameView(self.phase, held=self.held, noticed_rules=self.house_rules.noticed)
        if self.deal is None:
            return replace(game, cards=dict(self.owned), estimated=bool(self.doubt))
        return with_table(game, self.deal.search.best, self.share_out)

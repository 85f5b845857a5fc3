"""Following a whole game: finding each deal, and carrying the card counts from one to the next."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from referee.common.view import GameView, Phase
from referee.games.events.event import Event
from referee.rules import PLAYERS, SIDES, Player, Position, Rules
from referee.table.observation import Observation, Revision, SecondLook
from referee.tracking import dealing
from referee.tracking.card_track import BLINK_S
from referee.tracking.card_tracks import CardTracks
from referee.tracking.deal import DealTracker, Ending
from referee.tracking.diagram import with_table
from referee.tracking.hands import Hands
from referee.tracking.house_rules import HouseRules
from referee.tracking.hypothesis import GUESSED, Hypothesis
from referee.tracking.legibility import Legibility
from referee.tracking.ownership import Ownership
from referee.tracking.patience import Patience
from referee.tracking.self_check import SelfCheck
from referee.tracking.share_out import MOST_SPOKEN_DOUBT, Counts, ShareOut
from referee.tracking.speed import SpeedTable
from referee.tracking.starts import BEGUN_S, Start, Starts

_WARM_UP_S = 0.5
"""After a change of layout, each place takes this long to show what it holds."""
_RECORDED = ("deal", "spit", "play", "take_back", "resync", "notice")
_STILL_TRUE_S = 2.0
"""A call that is found on going over a deal again is still made, if it was due this lately."""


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
        self.tracks = CardTracks(self._hands)
        self._ownership, self._check, self._speed = Ownership(), SelfCheck(), SpeedTable()
        self._resumes: tuple[DealTracker, float] | None = None
        """A deal that is to be followed again under a new layout, and from when."""
        self._lost: tuple[DealTracker, Counts] | None = None
        """A deal that was given up, and its counts, until another is followed."""
        self._quiet_until = -math.inf
        """Up to then, observations are being gone over again, and it is too late to accuse anyone."""
        self._start: Start | None = None
        """How this deal was found."""
        self._starts = Starts(self._hands, self.tracks, self._speed)
        self.patience = Patience()
        self._legibility = Legibility()
        self._recent: deque[Observation] = deque(maxlen=180)
        self._unproven = False
        """What was joined may be cards that only lie like a game."""

    @property
    def rules(self) -> Rules:
        return self.house_rules.rules

    def take_in(self, seen: Observation | Revision) -> list[Event]:
        return self.revise(seen.observations) if isinstance(seen, Revision) else self.update(seen)

    def update(self, seen: Observation) -> list[Event]:
        self.now = seen.t
        self._recent.append(seen)
        self._hands.update(seen)
        new_evidence = self.tracks.update(seen)
        self._speed.update(seen)
        self._starts.update(seen)
        events = []
        if self.deal and not self.share_out:
            events = self._judge(self.deal, self.deal.follow(seen, new_evidence))
        elif self.deal and self.share_out and self._quiet_until <= self._starts.last_t:
            if self.share_out.is_settling(seen) and self.deal.follow(seen, new_evidence):
                self.share_out.recount(self.deal.search.counted)
                events = self.deal.plays.update(seen.t, may_accuse=False)
            elif self.deal.plays.is_behind:
                events = self.deal.plays.update(seen.t, may_accuse=False, last_chance=True)
            events += self.share_out.update(seen, seen.t)
        return events + (self._look_for_deal() if self.deal is None or self.share_out else [])

    def revise(self, observations: Sequence[Observation]) -> list[Event]:
        """The layout has changed, and this is how the new one tells what was seen. Returns what was missed."""
        if not observations:
            return []
        now, deal = observations[-1].t, None if self.share_out else self.deal
        if self._lost and observations[0].t < self._starts.last_t:  # the old layout may be why it was lost
            (deal, (self.owned, self.doubt, self._ownership)), self._lost, self._unproven = self._lost, None, False
        if deal and not self._unproven and (deal.plays.logged or (self._start and self._start.how != "begun")):
            self._resumes = deal, observations[0].t + _WARM_UP_S
        elif self._resumes:
            self._resumes = self._resumes[0], observations[0].t + _WARM_UP_S
        self.deal = self.deal if self.share_out else None
        self._quiet_until = now
        for part in (self._hands, self.tracks, self._speed):
            part.forget()
        self._recent.clear()
        events: list[Event] = []
        for seen in observations:
            events += self.update(seen)
        return self._still_worth_telling(events, now)

    def _still_worth_telling(self, events: list[Event], now: float) -> list[Event]:
        told = []
        for event in events:
            if event.type == "deal" and self.deal and self.deal.search.best.position.tops:
                told.append(replace(event, reason="begun"))
            elif event.type in _RECORDED or now - event.decided < _STILL_TRUE_S:
                told.append(event)
        return [replace(event, decided=now) for event in told]

    def finish(self) -> list[Event]:
        """No more will be seen: log the cards that were still waiting to be judged."""
        return self.deal.plays.update(self.now, False, last_chance=True) if self.deal and not self._unproven else []

    def lose_sight(self) -> None:
        self._hands.lose_sight()

    def lose_count(self) -> None:
        """Cards have been played unseen, as when the game began before the picture did."""
        self.doubt, self._ownership = GUESSED, Ownership()

    @property
    def is_in_play(self) -> bool:
        """From a deal's first spit card until its piles are taken."""
        is_resuming = self._resumes is not None and bool(self._resumes[0].search.best.position.tops)
        return self._starts.piles_are_being_taken or is_resuming or self.phase in ("playing", "stalled")

    @property
    def pace(self) -> Literal["race", "play", "lull"]:
        """How closely the table must be watched."""
        if self.deal and not self.share_out:
            return "race" if len(self._hands.are_out()) == 2 else "play"
        if self.phase == "slapping":
            return "race"
        shown = self.tracks.showing
        is_dealt = all(track.shows == "face" for spot, track in shown.items() if spot not in SIDES)
        return "lull" if self._starts.middle_is_bare and self._starts.last and not is_dealt else "play"

    @property
    def are_piles_left_alone(self) -> bool:
        return self.phase in ("searching", "playing") and not self._hands.reaching(self.now - BLINK_S)

    def _judge(self, deal: DealTracker, news: bool) -> list[Event]:
        now, events = self.now, []
        if self._unproven and news and deal.shows_play(self._speed.side_piles == 2):
            events.append(self._joined())
        if not self._unproven:
            events += self._legibility.update(self.rules, self.tracks, now) if news else []
            events += self._calls(deal, news)
            if ending := deal.winner_of_speed(self._speed.has_empty_hand) if self.rules.speed else deal.ending():
                return events + self._end_deal(deal, ending)
        if deal.is_lost:
            hypothesis = deal.search.hypotheses[0]
            if not self._unproven and (hypothesis.position.tops or self._hands.blind_s(now - 5, now) > 2):
                self._starts.end_deal(hypothesis.position)
                self._speed.note_gathering(hypothesis)
                self._lost = deal, Counts(self.owned, self.doubt, self._ownership)
                self.lose_count()
            self.deal = None
        return events

    def _calls(self, deal: DealTracker, news: bool) -> list[Event]:
        seen, check = self._recent[-1], self._check
        position = deal.search.best.position
        check.see(seen)
        check.note_cards(self.tracks, deal.search.best)
        # With one side pile left, a card from it comes alone, as a wrong card does.
        may_spit_alone = self.rules.speed and self._speed.side_piles == 1
        is_sure = self._legibility.is_legible and check.agrees and not may_spit_alone
        events = deal.calls(news, is_sure and seen.t >= self._quiet_until)
        out_of_view = (player for player in PLAYERS if position.row(player).is_seen and not seen.rows[player])
        for player in {*check.give_up(), *out_of_view}:
            deal.lose_row(player)
        return events + (check.notices(seen, position, self.rules) if position.tops else [])

    def _end_deal(self, deal: DealTracker, ending: Ending) -> list[Event]:
        hypothesis, deck = deal.search.hypotheses[0], sum(self.owned.values())
        self.share_out = ShareOut(self.rules, ending, hypothesis, self._hands, deck, self.given, self._ownership)
        self.started_with = None
        self._starts.end_deal(hypothesis.position)
        events = deal.plays.update(self.now, may_accuse=False, last_chance=True, until_t=ending.t)
        return events + self.share_out.begin(self._recent, self.now)

    def _look_for_deal(self) -> list[Event]:
        if self._resumes:
            return self._resume(*self._resumes)
        starts = self._starts
        if (start := starts.find(self.rules, self._next_counts, self.share_out is not None)) is None:
            return []
        if start.how == "under_way":
            return self._join(start, starts.last if starts.piles_remain and not self.share_out else None)
        return self._start_deal(start)

    def _resume(self, deal: DealTracker, from_t: float) -> list[Event]:
        """Follow a deal again from its start if that is still on record, or else from here."""
        if self.now < from_t:
            return []
        events, was_joined = [], self._start is not None and self._start.how == "under_way"
        if self._starts.middle_is_bare and not was_joined:
            self.restart()
        elif start := self._starts.under_way(self.rules):
            events = self._join(start, deal.search.best.position)
        if self.deal:
            self.deal.take_over(deal)
        if self.deal or self.now > from_t + BEGUN_S:
            self._resumes = None
        return [] if was_joined else events

    def _join(self, start: Start, before: Position | None) -> list[Event]:
        """`before` is how the deal stood when it was last followed, if it was."""
        self.owned, self.doubt, self._ownership = self._next_counts()
        self._follow(dealing.joined_deal(self.rules, self.tracks, self.now, before, start.followed))
        self._start, self._unproven = start, before is None
        return [] if self._unproven else [self._joined()]

    def _joined(self) -> Event:
        self._unproven = False
        self.lose_count()
        return Event("resync", self.now, self.now, reason="joined", estimated=True)

    def _next_counts(self) -> Counts:
        share_out, rules = self.share_out, self.rules
        if rules.speed and (before := self._speed.before_reshuffle):
            return Counts({player: before.position.row(player).cards for player in PLAYERS}, before.doubt)
        if rules.speed or rules.own_decks or (share_out and share_out.over):
            return Counts(dict.fromkeys(PLAYERS, rules.cards_each), 0)
        if share_out is None:
            return Counts(self.owned, self.doubt, self._ownership)
        shown = self.tracks.showing.items()
        return share_out.next_counts({each.card: at[0] for at, each in shown if each.card and not isinstance(at, str)})

    def _start_deal(self, start: Start) -> list[Event]:
        rules, is_begun, earlier = self.rules, start.how == "begun", self._start
        self.owned, self.doubt, self._ownership = self._next_counts()
        if not is_begun and not dealing.match_counts(rules, self.tracks, self.owned):
            self.owned, self.doubt = dict.fromkeys(PLAYERS, rules.cards_each), GUESSED * (not rules.own_decks)
        self.doubt = GUESSED if self.doubt > MOST_SPOKEN_DOUBT else self.doubt
        self.restart()
        assert self.deal
        goes_on, self._start = rules.speed and self._speed.end_reshuffle(), start
        was_told = is_begun and earlier is not None and earlier.how == "begun" and abs(start.t - earlier.t) < BEGUN_S
        if goes_on or was_told:
            return []
        self.deal.stalls.called_t = None if self.held or is_begun else self.now
        return [
            Event(
                "deal",
                start.t,
                self.now,
                reason="begun" if is_begun else None,
                cards=dict(self.owned) if self.doubt < GUESSED else None,
                estimated=bool(self.doubt) or None,
                held=self.held or None,
                rules=self.house_rules.named_in_calls,
            )
        ]

    def restart(self) -> None:
        """Follow the rows that are on the table as a fresh deal of the cards that the players own."""
        if self.doubt <= MOST_SPOKEN_DOUBT:
            self._ownership = self._ownership.knowing(self.owned["A"], self.doubt)
        self._follow(dealing.fresh_deal(self.rules, self.owned, self.doubt, self._starts.in_view))

    def _follow(self, hypothesis: Hypothesis) -> None:
        self.deal = DealTracker(
            self.house_rules, hypothesis, self.tracks, self._hands, self.patience, self._second_look, self._recent[-1]
        )
        self.share_out, self._unproven, self.given = None, False, frozenset()
        self._lost = None
        self._check.start_again()
        self.before_overrule.clear()

    @property
    def phase(self) -> Phase:
        if self.share_out:
            slapping = self.share_out.awaits_slap and self._starts.piles_remain
            return "over" if self.share_out.over else "slapping" if slapping else "between_deals"
        if self.deal is None:
            return "between_deals" if self._starts.last else "searching"
        position = self.deal.search.best.position
        stalled = (position.to_spit and position.has_both_rows) or self.deal.stalls.called_t is not None
        return "ready" if not position.tops else "stalled" if stalled else "playing"

    def view(self) -> GameView:
        game = GameView(self.phase, held=self.held, noticed_rules=self.house_rules.noticed)
        if self.deal is None:
            rows = dict.fromkeys(PLAYERS, ()) if self.rules.speed else {}
            return replace(game, rows=rows, cards=dict(self.owned), estimated=bool(self.doubt))
        return with_table(game, self.deal.search.best, self.share_out)

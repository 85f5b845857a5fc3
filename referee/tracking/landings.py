"""Deciding that a card has landed on a spit pile, and where it came from."""

from referee.rules import PLAYERS, Card, Player, other_side
from referee.tracking import buried
from referee.tracking.pile import Laid, Landing, Pile
from referee.tracking.record import Record
from referee.tracking.row import RowCard
from referee.tracking.rulings import Rulings
from referee.tracking.steady import READABLE, SURE, TOUCHED, Run, lie_alike

_PATIENCE_S = 1.3
"""How long a landing waits for an innocent explanation. After that it is recorded without a call."""
_DOUBTFUL_S = 0.5
"""How long a card must lie clear before a poor reading, or one that the record cannot explain, is taken."""
_UNSEEN_PLAY_S = 0.45
"""A pile must be hidden this long for a card to land and be covered without a glimpse."""
_CARRY_S = 1.5
"""A card that went missing longer ago than this may have been on the pile all along."""
_BELIEVE_S = 1.5
"""How long the table must contradict the record before the record gives way."""


class Landings:
    def __init__(self, record: Record, rulings: Rulings) -> None:
        self._record, self._rulings = record, rulings

    def update(self) -> None:
        piles = self._record.piles.values()
        for pile in piles:
            if (run := pile.update(self._record.now, self._twin_in_hand(pile))) and run.card and run.looks >= 2:
                self._consider(pile, run, run.card)
        for pile in sorted(piles, key=lambda pile: pile.landings[0].t if pile.landings else 0.0):
            while pile.landings and self._judge(pile, pile.landings[0]):
                pile.landings.popleft()

    def _twin_in_hand(self, pile: Pile) -> bool:
        record, top = self._record, pile.top
        if not record.rules.own_decks or top is None:
            return False
        return any(known.card == top.card and known.lifted_t is not None for known in record.row_cards())

    def flush(self) -> None:
        """Record what still waits: no more will be seen."""
        for pile in self._record.piles.values():
            while pile.landings:
                self._judge(pile, pile.landings.popleft(), overdue=True)

    def _consider(self, pile: Pile, run: Run, card: Card) -> None:
        """A face other than the top shows on a pile."""
        record = self._record
        source = record.source_of(card, run.sight.under, run.since)
        if not self._released(pile, run, source):
            return
        visited = self._was_visited(pile, run)
        if run.confidence < READABLE:
            self._consider_doubtful(pile, run, card, source)
        elif source:
            gone = source.lifted_t is not None or (
                visited and not pile.lies_as_top(run.sight) and not record.lies_in_row(source)
            )
            if gone or (run.lasted_s > _BELIEVE_S and run.confidence > source.confidence):
                pile.land(run, card)
        elif (again := pile.find(card)) and not self._lands_again(pile, again, run):
            self._uncovered(pile, run, again)
        elif pile.top and pile.lies_as_top(run.sight) and not visited:
            if run.lasted_s > _DOUBTFUL_S and run.confidence > min(pile.top.confidence, SURE):
                pile.top.card, pile.top.confidence = card, run.confidence
                record.emit("resync", run.since, reason="table", card=card, pile=pile.side)
        elif (elsewhere := record.piles[other_side(pile.side)].find(card)) and not self._may_be_twin(elsewhere):
            self._crossed(pile, run, elsewhere)
        elif (visited and (run.looks >= 3 or record.to_spit)) or run.lasted_s > _DOUBTFUL_S:
            pile.land(run, card)

    def _consider_doubtful(self, pile: Pile, run: Run, card: Card, source: RowCard | None) -> None:
        """A face that cannot be read well is the card that went missing, or else in the end its best reading."""
        if run.clear_looks < 3 or pile.lies_as_top(run.sight):
            return
        for name, glimpse in pile.glimpses.items():
            known = self._record.source_of(name)
            missing = known.lifted_t is not None and known.seen_t < glimpse.since if known else self._record.to_spit
            if (
                missing
                and lie_alike(glimpse.sight, run.sight)
                and glimpse.confidence >= READABLE
                and run.lasted_s > _DOUBTFUL_S
            ):
                pile.land(glimpse, name)
                return
        if source and source.lifted_t is not None and source.seen_t < run.since and run.lasted_s > _DOUBTFUL_S:
            pile.land(run, card)
        elif run.lasted_s > _BELIEVE_S and self._was_visited(pile, run) and not (source or pile.find(card)):
            pile.land(run, card)

    def _was_visited(self, pile: Pile, run: Run) -> bool:
        """A hand may have been at the pile since its top was last seen."""
        hands = self._record.hands
        return hands.blind_t > pile.top_seen_t or bool(hands.visits(pile.side, pile.top_seen_t - 0.1, run.last))

    def _lands_again(self, pile: Pile, again: Laid, run: Run) -> bool:
        """A card that the record has in the pile can land again if there are two decks, or the first was misread."""
        if not self._record.rules.own_decks:
            return bool(self._record.to_spit) and again not in pile.laid[-2:] and self._was_visited(pile, run)
        if again is pile.under_top and not self._record.to_spit:
            return False
        return bool(self._record.to_spit) or not (again.sight and lie_alike(again.sight, run.sight))

    def _may_be_twin(self, laid: Laid) -> bool:
        record = self._record
        on_top = any(laid is pile.top for pile in record.piles.values())
        if record.to_spit:
            return record.rules.own_decks or not on_top
        return record.rules.own_decks and not (on_top and laid.kind == "illegal")

    def _released(self, pile: Pile, run: Run, source: RowCard | None) -> bool:
        """A card held above a pile has not been played."""
        record, sight = self._record, run.sight
        if sight.cover < TOUCHED:
            return True
        if sight.confidence < READABLE:
            return False
        if source is None:
            return run.looks >= 3 and not any(record.hands.near(player, sight.at_mm) for player in PLAYERS)
        if sight.under != source.player and not record.hands.near(source.player, sight.at_mm):
            return run.looks >= 3
        # The hand that plays a last card often stays there for the slap.
        last = record.rows[source.player].held if record.rules.own_decks else record.rows[source.player].stock_left
        return last == 1 and run.lasted_s > 1.5 and bool(pile.top and record.rules.fits(source.card, pile.top.card))

    def _uncovered(self, pile: Pile, run: Run, again: Laid) -> None:
        """A card from lower in the pile is on top: the top was taken back, or the pile was knocked."""
        record, top = self._record, pile.top
        if pile.landings or top is None or run.confidence < READABLE:
            return

        if (
            again is pile.under_top
            and top.source
            and top.kind != "play"
            and self._was_visited(pile, run)
            and run.looks >= 3
        ):
            self._rulings.take_back(pile)
        elif run.lasted_s > _BELIEVE_S:
            pile.laid.remove(again)
            pile.laid.append(Laid(again.card, run.since, "found", run.confidence))
            record.emit("resync", run.since, reason="table", card=again.card, pile=pile.side)

    def _crossed(self, pile: Pile, run: Run, laid: Laid) -> None:
        """A card recorded on the other pile shows on this one."""
        record, other = self._record, self._record.piles[other_side(pile.side)]
        if run.confidence < READABLE or (laid is other.top and other.shows_top(record.now)):
            return
        if laid is other.top and laid.source and run.looks >= 3 and not record.being_swept:
            self._rulings.take_back(other)
            pile.land(run, laid.card)
        elif run.lasted_s > _BELIEVE_S:
            other.laid.remove(laid)
            pile.laid.append(Laid(laid.card, run.since, "found", run.confidence))
            record.estimated = True
            record.emit("resync", run.since, reason="table", card=laid.card, pile=pile.side)

    def _judge(self, pile: Pile, landing: Landing, overdue: bool = False) -> bool:
        """Record a landing, unless waiting may yet show what lies under it."""
        record = self._record
        overdue = overdue or record.now - landing.noticed_t > _PATIENCE_S
        hand = self._hand_at(pile, landing.run)
        source = record.source_of(landing.card, hand, landing.t)
        player = source.player if source else hand
        suspects = buried.suspects(record, pile, landing, source)
        open_questions = any(not suspect.gone for suspect in suspects) or self._top_may_be_gone(pile, landing)
        misfit = pile.top is not None and not record.rules.fits(landing.card, pile.top.card)
        unproven = source is not None and source.lifted_t is None and landing.run.looks < 3
        weak = misfit and source is not None and (landing.run.confidence < SURE or unproven)
        weak |= self._may_be_other_deck(landing, source)
        if (open_questions or weak) and not overdue:
            return False

        likely = [suspect for suspect in suspects if suspect.missing or (suspect.glimpse and suspect.glimpse.looks > 1)]
        under = buried.likeliest_order(record, pile, landing, likely)
        in_order = len(under) < 2 or all(suspect.glimpse for suspect in under)
        taken = [source, *(suspect.source for suspect in under)]
        for suspect in under:
            laid = Laid(suspect.card, suspect.t, "found", 0.0, source=suspect.source)
            if suspect.source and suspect.gone:
                laid.confidence = suspect.source.confidence
            self._lay(pile, laid, suspect.glimpse, suspect.gone and suspect.glimpse is not None and in_order, taken)
        guessed = any(not suspect.glimpse and suspect.source and suspect.source.player == player for suspect in under)
        carried = not record.hands.visits(pile.side, landing.blind_since, landing.t) or record.hands.visits(
            pile.side, landing.blind_since - 0.1, landing.t + 0.1, player
        )
        certain = (
            bool(carried)
            and in_order
            and (
                source is None
                or landing.t - source.seen_t < _CARRY_S
                or source.lifted_t is None
                or landing.t - source.lifted_t < _CARRY_S
            )
            and not open_questions
            and not weak
            and not guessed
            and not self._unexplained_visit(pile, landing, player, under)
        )
        self._lay(
            pile,
            Laid(landing.card, self._landed_t(pile, landing, player), "found", landing.run.confidence, source=source),
            landing.run,
            certain,
            taken,
        )
        return True

    def _may_be_other_deck(self, landing: Landing, source: RowCard | None) -> bool:
        """With a deck each, a card is its player's only once it is known to have left their row and no other."""
        record = self._record
        if not record.rules.own_decks or source is None:
            return False
        twins = [known for known in record.row_cards() if known.card == landing.card and known is not source]
        return source.lifted_t is None or any(twin.in_row_t < landing.t for twin in twins)

    def _top_may_be_gone(self, pile: Pile, landing: Landing) -> bool:
        """The top was illegal and its owner came back, perhaps for it."""
        top = pile.top
        if top is None or top.kind != "illegal":
            return False
        visits = self._record.hands.visits(pile.side, landing.blind_since - 0.1, landing.t, top.player)
        source = self._record.source_of(landing.card)
        returns = [visit for visit in visits if visit.start > top.t + 0.1]
        return (
            len(returns) > bool(source and source.player == top.player)
            or self._record.hands.blind_t > landing.blind_since
        )

    def _unexplained_visit(
        self, pile: Pile, landing: Landing, player: Player | None, under: list[buried.Suspect]
    ) -> bool:
        """A hand that may have brought a card nobody has seen came and went while the pile was hidden."""
        record = self._record
        if landing.t - landing.blind_since < _UNSEEN_PLAY_S:
            return False
        for who, row in record.rows.items():
            if not (row.maybe_turned(landing.t) or who in record.to_spit):
                continue
            visits = [
                v
                for v in record.hands.visits(pile.side, landing.blind_since, landing.t, who)
                if v.start > landing.blind_since - 0.15
            ]
            cards = (who == player) + sum(known.card in landing.glimpses for known in row.cards())
            cards += sum(bool(suspect.source and suspect.source.player == who) for suspect in under)
            cards += bool(pile.top and pile.top.player == who and visits and visits[0].start <= pile.top.t + 0.05)
            if len(visits) > cards or record.hands.blind_t > landing.blind_since:
                return True
        return False

    def _landed_t(self, pile: Pile, landing: Landing, player: Player | None) -> float:
        """A card first seen long after its owner's hand left landed during that visit."""
        visits = self._record.hands.visits(pile.side, landing.blind_since, landing.t, player)
        t = min(landing.t, visits[-1].end, visits[-1].start + _DOUBTFUL_S + 0.3) if visits else landing.t
        return max(t, pile.top.t) if pile.top else t

    def _hand_at(self, pile: Pile, run: Run) -> Player | None:
        visits = self._record.hands.visits(pile.side, run.since - 1.0, run.since + 0.05)
        due = [visit for visit in visits if visit.player in self._record.to_spit]
        latest = max(due or visits, key=lambda visit: (min(visit.end, run.since), -visit.start), default=None)
        return latest.player if latest else None

    def _lay(self, pile: Pile, laid: Laid, run: Run | None, certain: bool, taken: list[RowCard | None]) -> None:
        record = self._record
        laid.sight = run.sight if run else None
        if laid.source is None and run is not None:
            hand = self._hand_at(pile, run)
            laid.source = self._unread_source(pile, laid, hand, taken)
            if laid.source is None:
                self._rulings.spit(pile, laid, hand, certain)
                return
            certain = (
                certain and laid.confidence >= SURE and laid.source.card in record.rows[laid.source.player].glimpses
            )
        self._rulings.play(pile, laid, certain)

    def _unread_source(
        self, pile: Pile, laid: Laid, hand: Player | None, taken: list[RowCard | None]
    ) -> RowCard | None:
        """The row that a card unknown to the record came from. None for a spit card, which left no row."""
        record = self._record
        if hand in record.to_spit or (record.to_spit and hand is None) or pile.top is None:
            return None
        rows = [record.rows[hand]] if hand else list(record.rows.values())
        for row in rows:
            for known in row.lifted:  # one card read two ways: the clearer reading stands
                if (
                    known not in taken
                    and known.seen_t < laid.t
                    and (known.card.rank == laid.card.rank or min(known.confidence, laid.confidence) < READABLE)
                ):
                    if known.confidence > laid.confidence and laid.confidence < SURE:
                        laid.card = known.card
                    known.card = laid.card
                    return known
        fits = record.rules.fits(laid.card, pile.top.card)
        for row in rows:
            glimpse_t, place = row.glimpses.get(laid.card, (-1e9, 0))
            places = row.maybe_turned(laid.t)
            was_turned = laid.t - glimpse_t < 3.0 and place in row.unturned()
            if was_turned or (places and (fits or laid.t - record.changed_t < 2.0)):
                return row.turn_up(laid.card, place if was_turned else places[0], laid.confidence, laid.t)
        return None

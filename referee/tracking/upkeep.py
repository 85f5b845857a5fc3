"""Keeping the rows' record true: new faces, cards that come back, and cards that are never seen again."""

from referee.rules import PLAYERS, Card
from referee.tracking.observation import Observation
from referee.tracking.pile import Laid
from referee.tracking.record import NEARLY_OUT, Record
from referee.tracking.row import Row, RowCard
from referee.tracking.row_looks import look_at
from referee.tracking.rulings import Rulings
from referee.tracking.steady import PLAUSIBLE, READABLE, SURE, TOUCHED, Run

_CONFLICT_S = 0.8
"""How long a row must show a card that the record has elsewhere before the row is believed."""
_LOST_S = 1.2
"""How long a card may be missing, with its owner's hand at rest, before it is written off."""
_UNFILLED_S = 4.0
_COVERED_S = 15.0
"""How long a card may stay missing from a place that looks bare, where it may be under a mug."""


def follow_rows(record: Record, rulings: Rulings, seen: Observation) -> None:
    for sight in seen.loose:
        if sight.confidence >= PLAUSIBLE and (known := record.source_of(sight.card, sight.under)):
            known.seen_t = seen.t
        elif sight.card and sight.confidence >= SURE and not any(record.hands.near(p, sight.at_mm) for p in PLAYERS):
            record.strays.add(sight.card)
    for player, row in record.rows.items():
        for place, run in look_at(row, seen.t, seen.rows[player]):
            if run.card:
                _account_for(record, rulings, row, place, run, run.card)
        record.estimated |= row.overdrawn
        if record.rules.own_decks:
            _notice_empty_deck(record, row)
        elif row.depths_unsure and _has_left_a_gap(record, row):
            row.declare_stuck()
        for known in list(row.lifted):
            _write_off(record, row, known)


def _notice_empty_deck(record: Record, row: Row) -> None:
    """A player who leaves a gap, with nothing else to do, has no card to fill it with."""
    if row.seen_to_be_out or row.spit_cards > min(record.count_doubt, NEARLY_OUT):
        return
    if record.now - max(record.changed_t, record.hands.busy_t) > _UNFILLED_S and _has_left_a_gap(record, row):
        row.run_out()


def _has_left_a_gap(record: Record, row: Row) -> bool:
    """The player has had time to fill a gap, and has done nothing at all."""
    idle_s = record.now - max(row.turned_t, record.hands.out_t[row.player])
    if row.lifted or idle_s < _UNFILLED_S:
        return False
    runs = [place.watch.showing(record.now) for place in row.places]
    return any(run and run.shows == "empty" and run.lasted_s > _UNFILLED_S for run in runs) and not any(
        run and run.shows == "back" for run in runs
    )


def _account_for(record: Record, rulings: Rulings, row: Row, index: int, run: Run, card: Card) -> None:
    """A row shows a face that it was not known to hold."""
    if run.best_confidence >= READABLE and _is_recorded_elsewhere(record, rulings, row, index, run, card):
        return
    top = row.places[index].face_up[-1] if row.places[index].face_up else None
    if top is None:
        _fill(record, row, index, run, card)
    elif _is_reread(record, row, top, run):
        top.run, top.in_row_t, top.seen_t = run, run.last, run.last
        if run.confidence > min(top.confidence, SURE):
            row.rename(top, card, run.confidence)
    elif run.clear_looks >= 2 and run.confidence >= SURE:  # with a hand on it, it may only be passing over
        others = row.maybe_turned(run.since) if record.rules.stack_ranks and top.card.rank == card.rank else []
        known = row.turn_up(card, others[0] if others else index, run.confidence, run.since)
        if others:  # turned up and stacked before it could be read
            row.put(known, index, run)


def _fill(record: Record, row: Row, index: int, run: Run, card: Card) -> None:
    """The face is at a place that had none: newly turned, or a card of the row that reads differently now."""
    in_hand = [known for known in row.lifted if not record.is_landing(known)]
    if index in row.unturned():
        came_back = [known for known in in_hand if known.place == index]
        differs = run.confidence >= READABLE and all(known.card.rank != card.rank for known in came_back)
        if not came_back or differs or run.confidence >= SURE or run.lasted_s > _CONFLICT_S:
            row.turn_up(card, index, run.confidence, run.since)
    elif run.clear_looks >= 2 and (run.confidence >= READABLE or run.lasted_s > _CONFLICT_S):
        moved = [known for known in in_hand if not record.hands.went_out(row.player, known.in_row_t, run.since)]
        if moved:
            row.rename(moved[-1], card, run.confidence)
            row.put(moved[-1], index, run)
        else:
            row.turn_up(card, index, run.confidence, run.since)


def _is_reread(record: Record, row: Row, top: RowCard, run: Run) -> bool:
    """The top has not been seen to leave, and no hand has gone to the piles: the same card reads differently."""
    if record.hands.went_out(row.player, top.in_row_t, run.since):
        return False
    if record.rules.stack_ranks and run.card and run.card.rank == top.card.rank and top.confidence >= SURE:
        untouched = top.run is not None and top.run.sight.cover < TOUCHED and run.clear_looks == run.looks
        return untouched and run.since - top.in_row_t < 0.15
    could_have_moved = record.rules.stack_ranks or any(not place.face_up and not place.more for place in row.places)
    return top.confidence < SURE or (run.clear_looks >= 2 and (not could_have_moved or run.since - top.in_row_t < 0.3))


def _is_recorded_elsewhere(record: Record, rulings: Rulings, row: Row, index: int, run: Run, card: Card) -> bool:
    """Whether the record's claim to the card still stands, or the card was taken back, so that it is not a new one."""
    twins = record.rules.own_decks
    for pile in record.piles.values():
        laid = next((x for x in reversed(pile.laid) if x.card == card and (not twins or x.player == row.player)), None)
        if laid is None:
            continue
        on_its_twin = pile.under_top is not None and pile.under_top.card == card
        if laid is pile.top and pile.shows_top(record.now) and not on_its_twin:
            return run.lasted_s < _CONFLICT_S or run.confidence < laid.confidence
        if not laid.source or laid.player != row.player:
            return run.lasted_s < _CONFLICT_S
        if run.confidence >= SURE and run.looks >= 3 and (laid.kind != "play" or run.clear_looks):
            if laid is pile.top:
                rulings.take_back(pile)
            elif run.lasted_s > _CONFLICT_S:  # it was thought to be buried
                pile.laid.remove(laid)
                row.take_back(laid.source, record.now)
                record.emit("resync", run.since, reason="table", player=row.player, card=card, place=index)
        return True
    return not twins and record.source_of(card) is not None and run.lasted_s < _CONFLICT_S


def _write_off(record: Record, row: Row, known: RowCard) -> None:
    now = record.now
    missing_s = now - max(known.seen_t, known.lifted_t or 0.0)
    piles = record.piles.values()
    if missing_s < _LOST_S or record.being_swept or not all(pile.shows_top(now) for pile in piles):
        return
    if not all(place.watch.showing(now) for place in row.places):
        return
    visited = [
        pile
        for pile in piles
        if record.hands.blind_t > known.seen_t or record.hands.visits(pile.side, known.seen_t - 0.3, now, row.player)
    ]
    covered = [pile for pile in visited if pile.top and pile.top.t > known.seen_t - 0.3]
    on_twin = [pile for pile in visited if pile.top and pile.top.card == known.card]
    covered = on_twin or covered
    place = row.places[known.place]
    fitted = on_twin or any(record.rules.fits(known.card, laid.card) for pile in covered for laid in pile.laid[-3:])
    if not fitted and row.tuck(known):
        return
    if covered:
        pile = max(covered, key=lambda pile: any(record.rules.fits(known.card, laid.card) for laid in pile.laid[-3:]))
        row.play(known)
        laid = Laid(known.card, known.seen_t, "found", known.confidence, row.player, known)
        if pile.top and pile.top.card == known.card:  # on its twin, so it should go back
            laid.t, laid.run = max(laid.t, pile.top.t), pile.top.run
            pile.laid.append(laid)
        else:
            pile.bury(laid)
            top = pile.top
            if top and top.kind == "play" and pile.under_top is laid and not record.rules.fits(top.card, laid.card):
                top.kind = "found"  # it was too late, then, and may yet go back
        record.estimated = True
        record.emit("resync", now, reason="table", player=row.player, card=known.card, pile=pile.side)
    elif place.face_up or missing_s > (3 * _LOST_S if place.more else _COVERED_S):
        record.estimated |= known.confidence >= SURE
        record.strays.add(known.card)
        row.forget(known)

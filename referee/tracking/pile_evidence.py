"""The ways that a hypothesis can explain what a spit pile shows."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.rules import PLAYERS, SIDES, UNREAD, Card, Held, Laid, Player, Side, opponent
from referee.tracking import from_hand
from referee.tracking.card_track import BLINK_S
from referee.tracking.costs import COSTS
from referee.tracking.evidence import LEAST_NAMEABLE, Evidence
from referee.tracking.hypothesis import Bound, Hypothesis
from referee.tracking.moves import Moves, Trip


def agrees(moves: Moves, hypothesis: Hypothesis, evidence: Evidence, side: Side) -> bool:
    if evidence.shows != "face":
        return not hypothesis.position.pile(side)
    if not evidence.chances:
        return False
    name, chance = evidence.chances[0]
    tops = (pile[-1].card for each in evidence.off_pile if (pile := hypothesis.position.pile(each)))
    # A top that is unread is given the first name that can be made out.
    is_top = any(top == name or (evidence.is_echo and (top != UNREAD or chance < LEAST_NAMEABLE)) for top in tops)
    return is_top and not (evidence.moved and moves.rules.own_decks)


def explain(moves: Moves, hypothesis: Hypothesis, evidence: Evidence, limit: Bound) -> Iterator[Hypothesis]:
    """Those that cost more than `limit` may be left out."""
    if evidence.shows != "face":
        yield hypothesis.plus(evidence.worth)
        return
    if _is_beneath(hypothesis, evidence):
        yield hypothesis.plus(min(evidence.worth, COSTS.most_beneath))
    else:
        yield hypothesis.plus(evidence.worth + COSTS.wrong_feint * _is_wrong_card(moves, hypothesis, evidence))
    for side, off_cost in sorted(evidence.off_pile.items(), key=lambda each: each[1]):
        here = hypothesis.plus(off_cost if hypothesis.position.pile(side) or side != evidence.spot else 0.0)
        for before in _unseen_moves(moves, here, evidence, side, limit, most=2):
            yield from _landings(moves, before, evidence, side, limit)
        yield from _uncovered(moves, here, evidence, side, limit)
        yield from _already_there(moves, hypothesis.plus(off_cost * (side != evidence.spot)), evidence, side, limit)


def _is_beneath(hypothesis: Hypothesis, evidence: Evidence) -> bool:
    name = evidence.chances[0][0] if evidence.chances else None
    return any(laid.card == name for laid in hypothesis.position.left + hypothesis.position.right)


def _is_wrong_card(moves: Moves, hypothesis: Hypothesis, evidence: Evidence) -> float:
    """The chance that a card has been brought which fits neither pile."""
    tops = hypothesis.position.tops.values()
    if not evidence.chances or evidence.weight < 0:
        return 0.0
    return evidence.chances[0][1] * all(not moves.rules.fits(evidence.chances[0][0], top) for top in tops)


def _already_there(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, side: Side, limit: Bound
) -> Iterator[Hypothesis]:
    """The face is the top, or a card under it that peeps out, has been uncovered or has come to the top."""
    pile = hypothesis.position.pile(side)
    if not pile:
        return
    top = pile[-1].card
    for name, cost in moves.readings.new_names(evidence):
        if top == UNREAD and not hypothesis.position.has_shown(moves.rules, name, pile[-1].player or "A"):
            yield _name_top(moves, hypothesis, side, name).plus(cost)
        elif (
            top != UNREAD
            and name not in (top, UNREAD)
            and (renamed := moves.misread(hypothesis.plus(cost), top, name, limit))
        ):
            yield _rejudged(moves, renamed, side)
    for depth, laid in enumerate(reversed(pile)):
        cost = moves.readings.cost_as(evidence, laid.card)
        if laid.card == UNREAD or cost > (evidence.weight if depth < 3 else 0):
            continue
        if all(above.card in evidence.beside for above in pile[len(pile) - depth :]):
            yield hypothesis.plus(cost + COSTS.nudge * (evidence.moved and not depth and moves.rules.own_decks))
        if cost or evidence.is_echo or not evidence.chances or evidence.chances[0][0] != laid.card:
            continue
        cost = COSTS.new_card * (1 - evidence.chances[0][1])
        if depth == 1 and (fetched := moves.take_back(hypothesis, side, evidence.t - 3.0, evidence.t)):
            yield fetched.plus(cost)
        if depth:
            cost += COSTS.disturb + COSTS.no_hand * (not evidence.handled)
            yield hypothesis.plus(cost, hypothesis.position.raised(side, depth + 1))


def _uncovered(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, side: Side, limit: Bound
) -> Iterator[Hypothesis]:
    """The face won a race unseen. It shows now because the loser's card has been taken back."""
    pile = hypothesis.position.pile(side)
    top = hypothesis.landing(side) if len(pile) > 1 and evidence.chances and not evidence.is_repeat else None
    if top is None or top.type == "spit" or top.card == evidence.chances[0][0]:
        return
    lay_until = max(top.t, min(evidence.t, moves.tracks.last_seen_t(top.card)) - BLINK_S)
    gone_by = evidence.t + BLINK_S  # a face that lies still from the first is taken to have landed before it showed
    if not any(visit.start > top.t for visit in moves.hands.visits(top.player, side, lay_until, gone_by)):
        return
    before, winner = moves.unplay(hypothesis, top), opponent(top.player)
    clear_t = min(top.t, moves.tracks.last_seen_t(pile[-2].card, before=top.t))
    then = replace(evidence, t=top.t + BLINK_S, after=clear_t - BLINK_S)
    trip = moves.trip(before, winner, side, then, seen=False)
    trip = trip._replace(cost=trip.cost + COSTS.uncovered, t=min(trip.t, top.t - BLINK_S / 10))
    if before.cost + trip.cost > limit.cost:
        return
    for won in _bring(moves, before, then, winner, side, trip, moves.readings.new_names(evidence), limit, seen=True):
        lost = moves.play(won, top.player, top.card, side, Trip(0.0, top.t, trip.t))
        if won.cost <= limit.cost and (fetched := moves.take_back(lost, side, lay_until, gone_by)):
            yield fetched._replace(story=tuple(sorted(fetched.story, key=lambda act: act.t)))


def _name_top(moves: Moves, hypothesis: Hypothesis, side: Side, name: Card) -> Hypothesis:
    *under, top = hypothesis.position.pile(side)
    story = list(hypothesis.story)
    for index in reversed(range(len(story))):
        if story[index].pile == side:
            story[index] = story[index]._replace(card=name) if story[index].card == UNREAD else story[index]
            break
    position = hypothesis.position.with_pile(side, (*under, top._replace(card=name)))
    return _rejudged(moves, hypothesis._replace(position=position, story=tuple(story)), side)


def _rejudged(moves: Moves, hypothesis: Hypothesis, side: Side) -> Hypothesis:
    """The top has another name, which may change whether it fitted. It is too late to call it."""
    pile = hypothesis.position.pile(side)
    if len(pile) < 2 or pile[-1].how != "play" or moves.rules.fits(pile[-1].card, pile[-2].card):
        return hypothesis
    return hypothesis.plus(
        COSTS.illegal, hypothesis.position.with_pile(side, (*pile[:-1], pile[-1]._replace(how="illegal")))
    )


def _unseen_moves(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, side: Side, limit: Bound, most: int
) -> Iterator[Hypothesis]:
    """The hypothesis as it is, and after what may have happened on the pile while it could not be read."""
    if hypothesis.cost > limit.cost:
        return
    yield hypothesis
    if not most or hypothesis.cost + min(COSTS.unseen, COSTS.unseen_take_back) > limit.cost:
        return
    pile = hypothesis.position.pile(side)
    if (
        pile
        and pile[-1].how == "illegal"
        and (fetched := moves.take_back(hypothesis, side, evidence.after, evidence.t))
    ):
        yield from _unseen_moves(moves, fetched.plus(COSTS.unseen_take_back), evidence, side, limit, most - 1)
    for player in PLAYERS:
        trip = moves.trip(hypothesis, player, side, evidence, seen=False)
        trip = trip._replace(cost=trip.cost + COSTS.unseen)
        if hypothesis.cost + trip.cost <= limit.cost:
            for landed in _bring(moves, hypothesis, evidence, player, side, trip, [(UNREAD, 0.0)], limit, seen=False):
                yield from _unseen_moves(moves, landed, evidence, side, limit, most - 1)


def _landings(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, side: Side, limit: Bound
) -> Iterator[Hypothesis]:
    names = moves.readings.new_names(evidence)
    for player in PLAYERS:
        trip = moves.trip(hypothesis, player, side, evidence, seen=True)
        if hypothesis.cost + trip.cost <= limit.cost:
            yield from _bring(moves, hypothesis, evidence, player, side, trip, names, limit, seen=True)


def _bring(
    moves: Moves,
    hypothesis: Hypothesis,
    evidence: Evidence,
    player: Player,
    side: Side,
    trip: Trip,
    names: list[tuple[Card, float]],
    limit: Bound,
    seen: bool,
) -> Iterator[Hypothesis]:
    """Each way that a player could have laid a card: from the row, from under a card in it, or as a spit card."""
    position, spare = hypothesis.position, limit.cost - hypothesis.cost - trip.cost
    row, pile = position.row(player), position.pile(side)
    if not row.is_seen:
        for name, cost in names:
            named = hypothesis.plus(cost + COSTS.new_card * (name in evidence.in_rows))
            yield from from_hand.spit(moves, named, evidence, player, side, trip, name, limit)
            if pile and cost <= spare:
                yield from _play(
                    moves, from_hand.take(moves, named, evidence, player, side, name), player, name, side, trip, seen
                )
        return
    for _, held in moves.in_hand(hypothesis, player) if pile else ():
        card = held.cards[-1]
        cost = moves.readings.cost_as(evidence, card) if seen else 0.0
        if cost > spare:
            continue
        is_elsewhere = evidence.in_rows.get(card, -math.inf) >= (evidence.t if seen and evidence.chances else trip.t)
        if is_elsewhere or (not seen and moves.tracks.has_shown_since(card, trip.t)):
            cost += COSTS.still_in_row
        if held not in row.in_hand and not (seen and evidence.chances):
            cost += COSTS.unseen_lift
        if len(held.cards) > 1 and held not in row.in_hand:
            continue
        if cost + COSTS.too_late * (not moves.rules.fits(card, pile[-1].card)) <= spare:
            taken = moves.take(hypothesis.plus(cost), player, held)
            if len(held.cards) > 1:
                rest = taken.position.row(player)
                rest = rest._replace(in_hand=(*rest.in_hand, held._replace(cards=held.cards[:-1])))
                taken = taken.plus(0.0, taken.position.with_row(player, rest))
            if card == UNREAD:
                card = names[0][0]
                taken = moves.first_sight(taken, player, card)
            yield from _play(moves, taken, player, card, side, trip, seen)

    stuck = bool(position.to_spit) or moves.is_stuck(position, moves.rules)
    for name, cost in names:
        # It would be a coincidence for a new card to have the name of one that has just shown.
        is_familiar = bool(pile) and name == pile[-1].card if moves.rules.own_decks else name in evidence.in_rows
        cost += COSTS.new_card * (is_familiar and name != UNREAD)
        if cost + COSTS.early_spit * (not stuck) <= spare:
            early = hypothesis.plus(cost + COSTS.unseen_early_spit * (not stuck and (not seen or evidence.weight < 0)))
            yield moves.spit(early, player, name, side, trip, stuck and not position.to_spit)
        if not pile or cost + COSTS.unread > spare:
            continue
        for place, cards in enumerate(row.face_up):
            if not cards and (row.spit_cards if moves.rules.own_decks else any(row.depths_at(place))):
                turned = moves.turn_up(hypothesis.plus(cost + COSTS.unread), player, place, name)
                taken = moves.take(turned, player, Held((name,), place))
                yield from _play(moves, taken, player, name, side, trip, seen)


def _play(
    moves: Moves, hypothesis: Hypothesis, player: Player, card: Card, side: Side, trip: Trip, seen: bool
) -> Iterator[Hypothesis]:
    """As it seems, and if that is illegal, with either card misread."""
    yield moves.play(hypothesis, player, card, side, trip)
    top, fits = hypothesis.position.pile(side)[-1].card, moves.rules.fits
    if seen and not fits(card, top):
        cost = moves.readings.misread(top, lambda other: fits(card, other)) - COSTS.fits_by_luck
        yield moves.play(hypothesis.renamed(top, UNREAD).plus(cost), player, card, side, trip)
        cost = moves.readings.misread(card, lambda other: fits(other, top)) - COSTS.fits_by_luck
        yield moves.play(hypothesis.plus(cost), player, UNREAD, side, trip)
        pile = hypothesis.position.pile(side)
        for depth in range(2, min(4, len(pile)) + 1) if pile[-1].how == "found" else ():
            if fits(card, pile[-depth].card):  # the top only seemed to have changed
                yield moves.play(
                    hypothesis.plus(0.0, hypothesis.position.raised(side, depth)), player, card, side, trip
                )


def pass_time(moves: Moves, hypothesis: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
    """Nobody holds a card for ever: it may have landed unseen, or never have been there."""
    position = hypothesis.position
    held = [(player, each) for player in PLAYERS for each in position.row(player).in_hand]
    per_s = sum(COSTS.in_hand_per_s if player in evidence.reaching else COSTS.in_idle_hand_per_s for player, _ in held)
    per_s += COSTS.in_idle_hand_per_s * (len(held) - len(dict(held))) * (not moves.rules.both_hands)
    per_s += COSTS.spit_owed_per_s * hypothesis.owes_spit(evidence.t)
    yield hypothesis.plus(per_s * min(1.0, evidence.weight))
    for player, each in held:
        taken = moves.take(hypothesis, player, each)
        yield taken.plus(COSTS.vanished).doubted(len(each.cards))
        for side in SIDES:
            pile = position.pile(side)
            trip = moves.trip(hypothesis, player, side, evidence, seen=False)
            if pile and len(each.cards) == 1 and trip.cost < COSTS.unseen_hand:
                shown = COSTS.still_in_row * moves.tracks.has_shown_since(each.cards[0], trip.t)
                yield moves.play(taken.plus(COSTS.unseen_top + shown), player, each.cards[0], side, trip)
                if trip.set_off_t < (hypothesis.landed_t(side) or -math.inf):  # only a later card can cover it
                    buried = (*pile[:-1], Laid(each.cards[0], player, "found"), pile[-1])
                    yield taken.plus(COSTS.buried + trip.cost / 4, taken.position.with_pile(side, buried)).doubted()

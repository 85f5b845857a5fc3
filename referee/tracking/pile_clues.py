"""The ways that an account can explain what a spit pile shows."""

import math
from collections.abc import Iterator

from referee.rules import PLAYERS, SIDES, UNREAD, Card, Held, Laid, Player, Side
from referee.tracking import from_hand
from referee.tracking.account import Account, Bound
from referee.tracking.clues import LEAST_NAMEABLE, Clue
from referee.tracking.costs import COSTS
from referee.tracking.moves import Moves, Trip


def agrees(moves: Moves, account: Account, clue: Clue, side: Side) -> bool:
    if clue.shows != "face":
        return not account.position.pile(side)
    if not clue.chances:
        return False
    name, chance = clue.chances[0]
    tops = (pile[-1].card for each in clue.off_pile if (pile := account.position.pile(each)))
    # A top that is unread is given the first name that can be made out.
    is_top = any(top == name or (clue.is_echo and (top != UNREAD or chance < LEAST_NAMEABLE)) for top in tops)
    return is_top and not (clue.moved and moves.rules.own_decks)


def explain(moves: Moves, account: Account, clue: Clue, limit: Bound) -> Iterator[Account]:
    """Those that cost more than `limit` may be left out."""
    if clue.shows != "face":
        yield account.plus(clue.worth)
        return
    if _is_beneath(account, clue):
        yield account.plus(min(clue.worth, COSTS.most_beneath))
    else:
        yield account.plus(clue.worth + COSTS.wrong_feint * _is_wrong_card(moves, account, clue))
    for side, off_cost in sorted(clue.off_pile.items(), key=lambda each: each[1]):
        here = account.plus(off_cost if account.position.pile(side) or side != clue.spot else 0.0)
        for before in _unseen_moves(moves, here, clue, side, limit, most=2):
            yield from _landings(moves, before, clue, side, limit)
        yield from _already_there(moves, account.plus(off_cost * (side != clue.spot)), clue, side, limit)


def _is_beneath(account: Account, clue: Clue) -> bool:
    name = clue.chances[0][0] if clue.chances else None
    return any(laid.card == name for laid in account.position.left + account.position.right)


def _is_wrong_card(moves: Moves, account: Account, clue: Clue) -> float:
    """The chance that a card has been brought which fits neither pile."""
    tops = account.position.tops.values()
    if not clue.chances or clue.weight < 0:
        return 0.0
    return clue.chances[0][1] * all(not moves.rules.fits(clue.chances[0][0], top) for top in tops)


def _already_there(moves: Moves, account: Account, clue: Clue, side: Side, limit: Bound) -> Iterator[Account]:
    """The face is the top, or a card under it that peeps out, has been uncovered or has come to the top."""
    pile = account.position.pile(side)
    if not pile:
        return
    top = pile[-1].card
    for name, cost in moves.readings.new_names(clue):
        if top == UNREAD and not account.position.has_shown(moves.rules, name, pile[-1].player or "A"):
            yield _name_top(moves, account, side, name).plus(cost)
        elif (
            top != UNREAD
            and name not in (top, UNREAD)
            and (renamed := moves.misread(account.plus(cost), top, name, limit))
        ):
            yield _rejudged(moves, renamed, side)
    for depth, laid in enumerate(reversed(pile)):
        cost = moves.readings.cost_as(clue, laid.card)
        if laid.card == UNREAD or cost > (clue.weight if depth < 3 else 0):
            continue
        if all(above.card in clue.beside for above in pile[len(pile) - depth :]):
            yield account.plus(cost + COSTS.nudge * (clue.moved and not depth and moves.rules.own_decks))
        if cost or clue.is_echo or not clue.chances or clue.chances[0][0] != laid.card:
            continue
        cost = COSTS.new_card * (1 - clue.chances[0][1])
        if depth == 1 and (fetched := moves.take_back(account, side, clue.t - 3.0, clue.t)):
            yield fetched.plus(cost)
        if depth:
            cost += COSTS.disturb + COSTS.no_hand * (not clue.handled)
            yield account.plus(cost, account.position.raised(side, depth + 1))


def _name_top(moves: Moves, account: Account, side: Side, name: Card) -> Account:
    *under, top = account.position.pile(side)
    story = list(account.story)
    for index in reversed(range(len(story))):
        if story[index].pile == side:
            story[index] = story[index]._replace(card=name) if story[index].card == UNREAD else story[index]
            break
    position = account.position.with_pile(side, (*under, top._replace(card=name)))
    return _rejudged(moves, account._replace(position=position, story=tuple(story)), side)


def _rejudged(moves: Moves, account: Account, side: Side) -> Account:
    """The top has another name, which may change whether it fitted. It is too late to call it."""
    pile = account.position.pile(side)
    if len(pile) < 2 or pile[-1].how != "play" or moves.rules.fits(pile[-1].card, pile[-2].card):
        return account
    return account.plus(COSTS.illegal, account.position.with_pile(side, (*pile[:-1], pile[-1]._replace(how="illegal"))))


def _unseen_moves(moves: Moves, account: Account, clue: Clue, side: Side, limit: Bound, most: int) -> Iterator[Account]:
    """The account as it is, and after what may have happened on the pile while it could not be read."""
    if account.cost > limit.cost:
        return
    yield account
    if not most or account.cost + min(COSTS.unseen, COSTS.unseen_take_back) > limit.cost:
        return
    pile = account.position.pile(side)
    if pile and pile[-1].how == "illegal" and (fetched := moves.take_back(account, side, clue.after, clue.t)):
        yield from _unseen_moves(moves, fetched.plus(COSTS.unseen_take_back), clue, side, limit, most - 1)
    for player in PLAYERS:
        trip = moves.trip(account, player, side, clue, seen=False)
        trip = trip._replace(cost=trip.cost + COSTS.unseen)
        if account.cost + trip.cost <= limit.cost:
            for landed in _bring(moves, account, clue, player, side, trip, [(UNREAD, 0.0)], limit, seen=False):
                yield from _unseen_moves(moves, landed, clue, side, limit, most - 1)


def _landings(moves: Moves, account: Account, clue: Clue, side: Side, limit: Bound) -> Iterator[Account]:
    names = moves.readings.new_names(clue)
    for player in PLAYERS:
        trip = moves.trip(account, player, side, clue, seen=True)
        if account.cost + trip.cost <= limit.cost:
            yield from _bring(moves, account, clue, player, side, trip, names, limit, seen=True)


def _bring(
    moves: Moves,
    account: Account,
    clue: Clue,
    player: Player,
    side: Side,
    trip: Trip,
    names: list[tuple[Card, float]],
    limit: Bound,
    seen: bool,
) -> Iterator[Account]:
    """Each way that a player could have laid a card: from the row, from under a card in it, or as a spit card."""
    position, spare = account.position, limit.cost - account.cost - trip.cost
    row, pile = position.row(player), position.pile(side)
    if not row.is_seen:
        for name, cost in names:
            named = account.plus(cost + COSTS.new_card * (name in clue.in_rows))
            yield from from_hand.spit(moves, named, clue, player, side, trip, name, limit)
            if pile and cost <= spare:
                yield from _play(
                    moves, from_hand.take(moves, named, clue, player, side, name), player, name, side, trip, seen
                )
        return
    for _, held in moves.in_hand(account, player) if pile else ():
        card = held.cards[-1]
        cost = moves.readings.cost_as(clue, card) if seen else 0.0
        if cost > spare:
            continue
        is_elsewhere = clue.in_rows.get(card, -math.inf) >= (clue.t if seen and clue.chances else trip.t)
        if is_elsewhere or (not seen and moves.tracks.has_shown_since(card, trip.t)):
            cost += COSTS.still_in_row
        if held not in row.in_hand and not (seen and clue.chances):
            cost += COSTS.unseen_lift
        if len(held.cards) > 1 and held not in row.in_hand:
            continue
        if cost + COSTS.too_late * (not moves.rules.fits(card, pile[-1].card)) <= spare:
            taken = moves.take(account.plus(cost), player, held)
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
        is_familiar = bool(pile) and name == pile[-1].card if moves.rules.own_decks else name in clue.in_rows
        cost += COSTS.new_card * (is_familiar and name != UNREAD)
        if cost + COSTS.early_spit * (not stuck) <= spare:
            early = account.plus(cost + COSTS.unseen_early_spit * (not stuck and (not seen or clue.weight < 0)))
            yield moves.spit(early, player, name, side, trip, stuck and not position.to_spit)
        if not pile or cost + COSTS.unread > spare:
            continue
        for place, cards in enumerate(row.face_up):
            if not cards and (row.spit_cards if moves.rules.own_decks else any(row.depths_at(place))):
                turned = moves.turn_up(account.plus(cost + COSTS.unread), player, place, name)
                taken = moves.take(turned, player, Held((name,), place))
                yield from _play(moves, taken, player, name, side, trip, seen)


def _play(
    moves: Moves, account: Account, player: Player, card: Card, side: Side, trip: Trip, seen: bool
) -> Iterator[Account]:
    """As it seems, and if that is illegal, with either card misread."""
    yield moves.play(account, player, card, side, trip)
    top, fits = account.position.pile(side)[-1].card, moves.rules.fits
    if seen and not fits(card, top):
        cost = moves.readings.misread(top, lambda other: fits(card, other)) - COSTS.fits_by_luck
        yield moves.play(account.renamed(top, UNREAD).plus(cost), player, card, side, trip)
        cost = moves.readings.misread(card, lambda other: fits(other, top)) - COSTS.fits_by_luck
        yield moves.play(account.plus(cost), player, UNREAD, side, trip)
        pile = account.position.pile(side)
        for depth in range(2, min(4, len(pile)) + 1) if pile[-1].how == "found" else ():
            if fits(card, pile[-depth].card):  # the top only seemed to have changed
                yield moves.play(account.plus(0.0, account.position.raised(side, depth)), player, card, side, trip)


def pass_time(moves: Moves, account: Account, clue: Clue) -> Iterator[Account]:
    """Nobody holds a card for ever: it may have landed unseen, or never have been there."""
    position = account.position
    held = [(player, each) for player in PLAYERS for each in position.row(player).in_hand]
    per_s = sum(COSTS.in_hand_per_s if player in clue.reaching else COSTS.in_idle_hand_per_s for player, _ in held)
    per_s += COSTS.in_idle_hand_per_s * (len(held) - len(dict(held))) * (not moves.rules.both_hands)
    per_s += COSTS.spit_owed_per_s * account.owes_spit(clue.t)
    yield account.plus(per_s * min(1.0, clue.weight))
    for player, each in held:
        taken = moves.take(account, player, each)
        yield taken.plus(COSTS.vanished).doubted(len(each.cards))
        for side in SIDES:
            pile = position.pile(side)
            trip = moves.trip(account, player, side, clue, seen=False)
            if pile and len(each.cards) == 1 and trip.cost < COSTS.unseen_hand:
                shown = COSTS.still_in_row * moves.tracks.has_shown_since(each.cards[0], trip.t)
                yield moves.play(taken.plus(COSTS.unseen_top + shown), player, each.cards[0], side, trip)
                if trip.set_off_t < (account.landed_t(side) or -math.inf):  # only a later card can cover it
                    buried = (*pile[:-1], Laid(each.cards[0], player, "found"), pile[-1])
                    yield taken.plus(COSTS.buried + trip.cost / 4, taken.position.with_pile(side, buried)).doubted()

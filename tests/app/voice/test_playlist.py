from itertools import groupby

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.app.voice.clips import SAMPLE_RATE, whistle
from referee.app.voice.playlist import Line, Playlist
from referee.games.events.calls import Call, call_for
from referee.games.events.event import Event
from referee.rules import Card


def line(tone, urgent=True, length=1000):
    return Line(Call((str(tone),), urgent=urgent), np.full(length, tone, np.int16))


def said(tone, kind, card=None, **facts):
    """The real call for an event of Player A's, with a tone for its words."""
    return Line(call_for(Event(kind, 0, 0, "A", card and Card.parse(card), **facts)), np.full(1000, tone, np.int16))


def hear_whistle(playlist):
    assert np.array_equal(playlist.fill(len(whistle())), whistle())


def heard(playlist, period=400):
    """Each tone played until the playlist is empty, with its length."""
    sound = []
    while not playlist.empty:
        sound += playlist.fill(period).tolist()
    return [(tone, len(list(run))) for tone, run in groupby(sound) if tone]


def test_an_urgent_call_cuts_in_at_the_next_period_and_news_that_was_waiting_follows():
    playlist = Playlist()
    playlist.add([line(1), line(2), line(3, urgent=False)])
    playlist.fill(400)
    playlist.add([line(4)])
    assert playlist.fill(400)[0] == 4
    assert heard(playlist) == [(4, 600), (3, 1000)]


def test_other_calls_wait_their_turn_and_go_stale():
    now = [0.0]
    playlist = Playlist(lambda: now[0])
    playlist.add([line(1), line(2, urgent=False)])
    playlist.fill(400)
    now[0] = 20
    playlist.add([line(3, urgent=False)])
    assert heard(playlist) == [(1, 600), (3, 1000)]


def test_a_call_that_is_not_rendered_yet_keeps_its_place():
    playlist, late = Playlist(), Line(Call(("Zoë",)), None)
    playlist.add([late, line(2)])
    assert not playlist.fill(400).any()
    playlist.unrendered().samples = np.ones(500, np.int16)
    assert heard(playlist) == [(1, 500), (2, 1000)]


def test_the_whistle_is_short_and_loud_at_once_though_its_words_are_not_rendered_yet():
    playlist, order = Playlist(), said(2, "illegal_play", "9C")
    words, order.samples = order.samples, None
    playlist.add([line(1)])
    playlist.fill(400)
    playlist.add([order])
    hear_whistle(playlist)
    playlist.unrendered().samples = words
    assert heard(playlist) == [(2, 1000)]
    assert len(whistle()) < 0.2 * SAMPLE_RATE
    assert np.abs(whistle()[: SAMPLE_RATE // 200]).max() > 5000


def test_play_on_cuts_off_the_order_for_a_card_that_is_buried():
    playlist = Playlist()
    playlist.add([said(1, "illegal_play", "9C")])
    hear_whistle(playlist)
    while not playlist.fill(400).any():
        pass
    playlist.add([said(2, "play_on", "9C")])
    assert heard(playlist) == [(2, 1000)]


def test_a_card_that_is_buried_in_the_same_frame_is_never_asked_for():
    playlist = Playlist()
    playlist.add([said(1, "illegal_play", "9C"), said(2, "play_on", "9C")])
    assert heard(playlist) == [(2, 1000)]


def test_play_on_for_one_card_neither_cuts_off_nor_contradicts_the_order_for_another():
    playlist = Playlist()
    playlist.add([said(1, "illegal_play", "9C"), said(2, "illegal_play", "4D")])
    playlist.add([said(3, "play_on", "9C")])
    hear_whistle(playlist)
    assert heard(playlist) == [(2, 1000)]


def test_the_end_of_a_deal_is_heard_whole_and_the_slap_comes_next():
    playlist = Playlist()
    playlist.add([said(1, "deal_end", reason="two_piles"), line(3, urgent=False)])
    playlist.fill(400)
    playlist.add([said(2, "slap", pile="left")])
    assert heard(playlist) == [(1, 600), (2, 1000), (3, 1000)]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(1, 3000)), max_size=4), st.integers(50, 5000))
def test_calls_decided_together_are_all_said_whole(calls, period):
    playlist = Playlist()
    playlist.add([line(tone, *call) for tone, call in enumerate(calls, 1)])
    assert sorted(heard(playlist, period)) == [(tone, length) for tone, (_, length) in enumerate(calls, 1)]

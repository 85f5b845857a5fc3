"""The languages, and a family's own words."""

import pytest

from referee.app.live import lookout, pace, watch
from referee.common.errors import RefereeError
from referee.games.events.calls import call_for, score_call
from referee.games.events.event import Event
from referee.games.events.phrasebook import (
    ENGLISH,
    LANGUAGES,
    blanks_in,
    built_in,
    language_named,
    load_phrasebook,
    own_wordings,
    save_wordings,
    wording_path,
)
from referee.rules import HOUSE_RULES, Card
from referee.sources import video
from referee.table import obstacles

NINE = Event("illegal_play", 1, 1, "A", Card.parse("9C"), reason="rank")
OWN = {"take_back": "Hé {name} ! Pas {card} ; reprends !", "play_on": '"Ça passe" # 1'}


def notice(text, language):
    return call_for(Event("notice", 1, 1, text=text), words=built_in(language)).text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_call_with_the_same_blanks(language):
    def outline(words):
        return {key: sorted(blanks_in(wording)) for key, wording in words.wordings.items()}

    assert outline(built_in(language)) == outline(ENGLISH)


@pytest.mark.parametrize(
    ("language", "order", "score"),
    [
        ("fr", "Reprends le neuf, Joueur A.", "Voici le score : Zoë, 2. Joueur B, 1."),
        ("de", "Nimm die Neun zurück, Spieler A.", "Der Spielstand: Zoë, 2. Spieler B, 1."),
        ("es", "Retira el nueve, Jugador A.", "Así va el marcador: Zoë, 2. Jugador B, 1."),
    ],
)
def test_calls_and_players_with_no_name_are_in_the_language(language, order, score):
    assert call_for(NINE, words=built_in(language)).text == order
    assert score_call({"Player B": 1, "Zoë": 2}, built_in(language)).text == score


def test_each_notice_is_known_by_the_english_that_is_logged():
    logged = [watch.LOST, watch.FROZEN, watch.BLACK, lookout.SEEING_AGAIN, video.CUT_SHORT, video.DAMAGED]
    logged += [pace.TOO_BUSY, pace.TOO_FEW_PICTURES, pace.KEEPING_UP]
    logged += [obstacles._LOOKS_LIKE_SPEED, obstacles._LOOKS_LIKE_SPIT]
    noticed = ("equal-ranks", "both-hands", "stack-ranks")
    logged += [f"New rule. {HOUSE_RULES[name].summary}. I will allow it." for name in noticed]
    assert [notice(text, "en") for text in logged] == logged
    assert [text for text in logged if notice(text, "de") == text] == []
    assert notice("I missed 12 seconds of the game.", "fr") == "J'ai manqué 12 secondes de la partie."
    assert notice("Cannot write {name}.", "fr") == "Cannot write {name}."


def test_a_language_is_named_as_people_type_it():
    assert {language_named(text) for text in ("fr", " FR ", "fr_CA", "fr-FR", "français")} == {"fr"}
    with pytest.raises(RefereeError, match=r"no language 'nl'.*en, fr, de, es"):
        language_named("nl")


def test_own_words_replace_their_call_in_their_language_alone():
    save_wordings("fr", {**OWN, "wait": "", "go": "Partez !"})
    assert own_wordings("fr") == OWN
    assert "format = 1" in wording_path("fr").read_text("utf-8")
    call = call_for(NINE, {"A": "{card}"}, load_phrasebook("fr"))
    assert call.phrases == ("Hé", "{card} !", "Pas le neuf ; reprends !")
    assert load_phrasebook("en") == ENGLISH


@pytest.mark.parametrize(
    ("encoding", "mark", "line_end"),
    [
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\n"),
        ("utf-8", "", " \r"),
    ],
)
def test_the_file_is_read_however_an_editor_saves_it(encoding, mark, line_end):
    save_wordings("fr", OWN)
    path = wording_path("fr")
    text = path.read_text("utf-8").replace("{name}", "{ Name }").replace("take_back", "Take back")
    path.write_bytes((mark + text.replace("\n", line_end)).encode(encoding))
    assert own_wordings("fr") == OWN


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"take_back = No, {nom}!", r"key 'take_back': .*fill in \{nom\}.*only \{card\} and \{name\}"),
        (b"play_on = Go on, {name", r"key 'play_on': .*fill in \{\..*nothing"),
        (b"take_bak = No!", "no key 'take_bak'. The nearest are: take_back"),
        (b"spit = " + b"la " * 100, "at most 200"),
        (b"spit = ...", "needs a word"),
        (b"format = 2", "reads format 1"),
        ("ready = Prêts".encode("cp1252"), "not saved as UTF-8"),
    ],
)
def test_a_mistake_in_the_file_is_named(line, message):
    path = wording_path("en")
    path.parent.mkdir(parents=True)
    path.write_bytes(b"[wording]\n" + line)
    with pytest.raises(RefereeError, match=rf"wording\.ini.*{message}"):
        load_phrasebook("en")

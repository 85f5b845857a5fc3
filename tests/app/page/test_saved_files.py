"""Settings and profiles, as users edit and save them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.app.settings import Settings, load_settings, player_names, save_settings, settings_path
from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.rules import Rules
from referee.table.profile import load_profile, save_profile

AREA = TableArea(((0.2, 0.9), (0.8, 0.9), (0.75, 0.1), (0.25, 0.1)), (420, 380))
CHOSEN = Settings(
    "HD Webcam",
    {"A": '<b>Zoë</b> "O\'Neil"', "B": "100% #1; Al"},
    Rules.named(["four-piles", "stack-ranks"]),
    record=True,
    calls_off=("start", "illegal-plays"),
)
EDITS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "stray case": lambda text: (
        text.replace("rules = four-piles", "RULES = Four-Piles")
        .replace("record = yes", "Record = TRUE")
        .replace("near_left", "Near_Left")
        .replace("[settings]", "[Settings]")
    ),
    "comments and quotes": lambda text: text.replace("record = yes", 'record = "yes"  # for the final').replace(
        "format = 1", "format = 1 ; leave this"
    ),
    "quoted names": lambda text: text.replace("HD Webcam", '"HD Webcam"').replace("100% #1; Al", "'100% #1; Al' ; B"),
    "a quoted camera": lambda text: text.replace("HD Webcam", '"HD Webcam"'),
    "curly quotes": lambda text: text.replace("HD Webcam", "\u201cHD Webcam\u201d"),
    "comments after names": lambda text: text.replace("HD Webcam", "HD Webcam  # on the lamp").replace("Al", "Al ; B"),
    "rules parted by a semicolon": lambda text: text.replace("four-piles, ", "four-piles ; "),
    "rules as a list": lambda text: text.replace("four-piles, stack-ranks", '["four-piles", "stack-ranks"]'),
    "a comment after the rules": lambda text: text.replace("stack-ranks", "stack-ranks ; as we play at home"),
    "a rule commented out": lambda text: text.replace("stack-ranks", "stack-ranks # own-decks"),
    "calls as they are spoken": lambda text: text.replace("= start, illegal-plays", "= Illegal play; Start # quiet"),
    "indents": lambda text: text.replace("\nrules", "\n  rules").replace("\nfar", "\n\tfar"),
}


def rewrite(path, edit):
    path.write_bytes(edit(path.read_text("utf-8")).encode())


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_edited_files_read_the_same(edit):
    save_settings(CHOSEN)
    rewrite(settings_path(), edit)
    rewrite(save_profile("Kitchen", AREA), edit)
    assert load_settings() == CHOSEN
    assert load_profile("KITCHEN") == AREA


def test_with_nothing_saved_the_settings_are_the_defaults():
    assert load_settings() == Settings()


@settings(max_examples=100, derandomize=True, deadline=None)
@given((st.text(min_size=1, max_size=30) | st.text("a \"'#;\u201c\u201d", max_size=8)).filter(str.split))
@pytest.mark.slow
def test_any_name_is_remembered(name):
    names = player_names(name, "x" * 31)
    save_settings(Settings(names=names))
    assert load_settings().names == names


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("record = maybe", "'record'"),
        ("rules = four-piles, own-decks", "'rules'"),
        ("rules = four-piles ; stak-ranks", "no house rule 'stak-ranks'"),
        ("rules = four-piles ; not stack-ranks today", "a rule or in a comment"),
        ("calls_off = start, shouts", "no kind of call 'shouts'"),
        ("player_a = Al\n[more]\nplayer-a = Bo", "'player_a' is given twice"),
        ("playera = Al", "'playera'"),
        ("player_a = Al\nplayer_b = AL", "'player_b'"),
        ("deck = a\nDeck = b", "'deck'"),
        ("format = 2", "'format'"),
        ("camera = rtsp://me:secret@camera/", "'camera'"),
        ("secret", "line 2"),
    ],
)
def test_a_mistake_in_the_settings_names_the_file_and_the_key(line, named):
    settings_path().write_text(f"[settings]\n{line}\n")
    with pytest.raises(RefereeError, match=rf"settings\.ini.*{named}") as refusal:
        load_settings()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("0.2000, 0.9000", "0,2, 0,9", "near_left"),
        ("0.8000, 0.9000", "1024, 648", "near_right"),
        ("0.7500, 0.1000", "nan, 0.1", "far_right"),
        ("0.7500, 0.1000", "0.1, 0.1", "go round"),
        ("size_mm = 420, 380", "", "size_mm"),
    ],
)
def test_a_mistake_in_a_profile_names_the_file_and_the_key(old, new, named):
    rewrite(save_profile("kitchen", AREA), lambda text: text.replace(old, new))
    with pytest.raises(RefereeError, match=rf"kitchen\.ini.*{named}"):
        load_profile("kitchen")


def test_a_damaged_profile_is_named():
    save_profile("kitchen", AREA).write_bytes(bytes(range(256)))
    with pytest.raises(RefereeError, match=r"kitchen\.ini is damaged"):
        load_profile("kitchen")


def test_a_missing_profile_lists_the_saved_ones():
    save_profile("kitchen", AREA)
    with pytest.raises(RefereeError, match="saved: kitchen"):
        load_profile("garden")


def test_a_profile_name_cannot_leave_its_folder(home):
    with pytest.raises(RefereeError, match="cannot name a profile"):
        save_profile("../settings", AREA)
    assert not list(home.rglob("*.ini"))


def test_the_example_profile_loads():
    assert load_profile(str(bundled("calibration") / "example-profile.ini")).size_mm == (420, 380)


def test_a_profile_may_have_quotes_and_comments_after_its_values(tmp_path):
    example = bundled("calibration") / "example-profile.ini"
    edited = tmp_path / "edited.ini"
    edited.write_text(re.sub(r"(?m)^(\w+ = )(.*)$", r'\1"\2"  # checked', example.read_text()))
    assert load_profile(str(edited)) == load_profile(str(example))

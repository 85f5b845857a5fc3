"""Teaching a deck with no terminal."""

import base64

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.phone import fake_phone
from benchmarks.spreads import foreign_deck, ordinary_deck, photograph_rows, suit_rows
from referee.games.events.calls import UNREADABLE_DECK
from referee.learning.art import draw_deck
from referee.learning.decks import learn, store, tuning
from referee.rules import Card
from tests.support.cameras import Scene, wait_until
from tests.support.live_page import NAMES, game_at_the_table, happen
from tests.support.start_page import ask, press

pytestmark = pytest.mark.slow

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    const content = Uint8Array.from(atob(bytes), (each) => each.charCodeAt(0));
    dataTransfer.items.add(new File([content], name, { type: "image/jpeg" }));
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    monkeypatch.setattr(learn, "Effort", lambda: tuning.Effort(lessons=640, exam_views=4))


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def choose(tab, button, name, content):
    with tab.expect_file_chooser() as chooser:
        press(tab, button)
    chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def cell(tab, place):
    return tab.locator(f'#sheet [data-place="{place}"]')


def test_a_dropped_photo_is_put_right_by_clicking_and_found_to_need_no_teaching(tab, address):
    deck = ordinary_deck()
    rows = suit_rows(deck)
    rows[0][2], rows[0][3], rows[3][8] = rows[0][3], rows[0][2], None
    tab.evaluate(DROP, ["<b>ours</b>.jpg", base64.b64encode(jpeg(photograph_rows(rows))).decode()])
    expect(tab.locator("#sheet .marked")).to_have_text(["3♣\ufe0e ?", "4♣\ufe0e ?", "9♠\ufe0e ?"])
    expect(tab.locator("#teach")).to_be_disabled()
    cell(tab, "3C").click()
    expect(tab.locator("#card-fault")).to_have_text("It has changed places with 4♣\ufe0e.")
    tab.locator("#names").get_by_role("button", name="4♣\ufe0e").click()
    expect(tab.locator("#sheet .marked")).to_have_text(["9♠\ufe0e ?"])
    cell(tab, "9S").click()
    choose(tab, "Choose a photo of it alone", "<i>notes</i>.jpg", b"no photo")
    expect(tab.locator("#problem")).to_contain_text("<i>notes</i>.jpg is not a photo")
    cell(tab, "9S").click()
    nine = photograph_rows([[deck.faces[Card(9, "S")]]], card_px=300)
    choose(tab, "Choose a photo of it alone", "IMG_1.jpg", jpeg(nine))
    expect(tab.locator("#verdict")).to_have_text("Click any that is wrong.")
    press(tab, "Learn this deck")
    expect(tab.locator("#outcome")).to_have_text("I read this deck well already")
    assert store.list_decks() == []


def test_a_deck_is_taught_from_the_camera_in_two_pictures_and_forgotten(tab, address, webcams):
    deck, rng = foreign_deck(), np.random.default_rng(0)
    halves = [photograph_rows([*suit_rows(deck, "SH"), deck.backs]), photograph_rows(suit_rows(deck, "DC"), 1)]
    shown = halves[:1]
    webcams.plugged.append(("Desk Cam", Scene(lambda _: cv2.add(shown[0], int(rng.integers(3))))))
    press(tab, "Teach me a deck")
    expect(tab.locator("#drawing span")).to_have_count(54)
    press(tab, "Use a camera or a phone")
    press(tab, "Use this camera")
    press(tab, "Take the picture")
    expect(tab.locator("#sheet .marked")).to_have_count(26)
    shown[0] = halves[1]
    press(tab, "Add a picture")
    expect(tab.locator(".pictures canvas")).to_have_js_property("height", len(halves[1]))
    press(tab, "Take the picture")
    expect(tab.locator("#verdict")).to_have_text("Click any that is wrong.")
    expect(cell(tab, "back 0")).to_be_visible()
    tab.fill("[name=deck]", "../up")
    press(tab, "Learn this deck")
    expect(tab.locator("#problem")).to_contain_text("cannot name a deck")
    tab.fill("[name=deck]", "Zoë")
    press(tab, "Learn this deck")
    expect(tab.locator("#doing")).to_have_text("Learning your deck…")
    expect(tab.locator("#outcome")).to_have_text("I have learned zoë", timeout=120_000)
    assert store.load_deck("zoë").layer
    press(tab, "Done")
    wait_until(lambda: not any(capture.open for capture in webcams.captures))
    assert not list((store.deck_path("zoë").parent.parent / "games").glob("*"))

    press(tab, "Teach me a deck")
    press(tab, "Forget")
    tab.click("#question .primary")
    expect(tab.locator("#known")).to_be_hidden()
    assert store.list_decks() == []


def test_a_phone_gives_the_picture_and_starts_no_game(tab, browser, address):
    picture = cv2.resize(photograph_rows(suit_rows(ordinary_deck(), "HS")), (1280, 352))
    with fake_phone(browser.browser_type, [cv2.copyMakeBorder(picture, 184, 184, 0, 0, 0)] * 5, 15) as phone:
        tab.goto(address + "?for=deck#phone")
        expect(tab.locator("#link")).to_contain_text("https://127.0.0.1")
        phone.goto(tab.locator("#link").text_content())
        press(tab, "Take the picture")
        expect(tab.locator("#sheet img")).to_have_count(26)
        assert not ask(address, "state")["has_game"]
        press(tab, "Back")
        expect(phone.locator("h2")).to_have_text("The game is over")


def test_the_notice_leads_to_teaching_a_stand_in_is_asked_about_and_the_game_takes_the_deck(tab, short_video, home):
    rows = suit_rows(ordinary_deck())
    rows[2][6] = draw_deck(np.random.default_rng(2)).faces[Card(7, "C")]
    with game_at_the_table(short_video, NAMES, home / "log.jsonl", 1) as table:
        tab.goto(table.address)
        expect(tab.locator("#phase")).to_have_text("Ready")
        expect(tab.locator("#teach")).to_be_hidden()
        happen(table, "notice", text=UNREADABLE_DECK)
        press(tab, "Teach me this deck")
        expect(tab.locator("#shoot")).to_be_visible()
        assert table.game.status().paused
        choose(tab, "Choose photos", "ours.jpg", jpeg(photograph_rows(rows)))
        tab.locator("#sheet .marked").click()
        expect(tab.locator("#card-fault")).to_have_text("This looks like 7♣\ufe0e. Does it stand in for 7♥\ufe0e?")
        press(tab, "Yes, it is 7♥\ufe0e")
        expect(tab.locator("#sheet .marked")).to_have_count(0)
        press(tab, "Learn this deck")
        expect(tab.locator("#outcome")).to_have_text("I have learned our deck", timeout=120_000)
        press(tab, "Done")
        expect(tab.locator("#deck-in-use")).to_have_text("Deck our deck")
        expect(tab.locator("#teach")).to_be_hidden()
        assert not table.game.status().paused

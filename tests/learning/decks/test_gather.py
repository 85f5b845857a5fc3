import cv2
import numpy as np
import PIL.Image
import pytest

from benchmarks.spreads import suit_rows
from referee.common.errors import RefereeError
from referee.learning.art import draw_joker
from referee.learning.art.paint import arc, fill, line
from referee.learning.decks.gather import gather
from referee.rules import DECK, Card
from tests.support.cutouts import mistakes

pytestmark = pytest.mark.slow


def test_suit_order_and_way_up_are_worked_out_and_the_back_is_taken(ordinary, photo):
    rows = suit_rows(ordinary, "HCSD")
    rows[1].append(ordinary.backs[0])
    rows[2].reverse()
    rows.append([draw_joker(np.random.default_rng(0))])
    gathered = gather([photo(rows, change=np.rot90)])
    assert gathered.faults == {}
    assert mistakes(gathered, ordinary) == []
    assert [back.reading.back > 0.5 for back in gathered.backs] == [True]
    assert len(gathered.jokers) == 1


def test_a_deck_that_the_reader_cannot_read_is_cut_out_upside_down_and_over_two_photos(foreign, photo):
    first = photo([*suit_rows(foreign, "SH"), foreign.backs], "a.jpg", lambda image: image[::-1, ::-1])
    gathered = gather([first, photo(suit_rows(foreign, "DC"), "b.png", seed=1)])
    assert sum(each.reading.card == card for card, each in gathered.faces.items()) < 26
    assert gathered.faults == {}
    assert mistakes(gathered, foreign) == []
    assert len(gathered.backs) == 1


@pytest.mark.parametrize("middle", [(-0.02, 0.9), (0.5, 1.05), (1.0, 1.0), (0.3, 0.84)])
@pytest.mark.parametrize("square", [2, 6])
def test_a_plate_beside_the_rows_is_not_taken_for_the_back(ordinary, photo, middle, square):
    def with_plate(image):
        x, y = np.multiply(middle, image.shape[1::-1])
        fill(image, arc(x, y, 75, 110, square=square), (225, 228, 230))
        line(image, arc(x, y, 50, 85, square=square), (150, 90, 60), 4)
        return image

    gathered = gather([photo([*suit_rows(ordinary, "H"), [None]], change=with_plate)])
    assert (len(gathered.faces), gathered.backs) == (13, [])


def test_a_card_with_another_on_it_is_not_learned(ordinary, photo):
    rows = suit_rows(ordinary, "H")
    rows[0][3] = rows[0][3].copy()
    rows[0][3][200:, 90:] = ordinary.backs[0][:150, :160]
    assert gather([photo(rows)]).faults[Card(4, "H")] == "unreadable: something lies on it"


def test_every_fault_in_a_spread_is_named(ordinary, photo):
    clubs, diamonds, hearts, spades = rows = suit_rows(ordinary)
    clubs[4] = None
    clubs[7] = np.dstack([cv2.GaussianBlur(clubs[7][..., :3], (0, 0), 8), clubs[7][..., 3]])
    del diamonds[0]
    diamonds[8] = ordinary.backs[0]
    hearts[3] = hearts[2]
    spades[5], spades[8] = spades[8], spades[5]
    assert gather([photo(rows)]).complaints() == [
        "5C, AD, 10D, 4H: missing",
        "8C: unreadable: it is blurred",
        "3H: doubled: it is also where 4H should be",
        "6S: out of place: it has changed places with 9S",
        "9S: out of place: it has changed places with 6S",
    ]


def test_cards_that_have_changed_places_are_named_even_when_nothing_can_be_read(foreign, photo):
    clubs, diamonds, hearts, spades = rows = suit_rows(foreign)
    clubs[5], clubs[8] = clubs[8], clubs[5]
    diamonds[10:] = diamonds[12], diamonds[10], diamonds[11]
    hearts[2], spades[2] = spades[2], hearts[2]
    faults = gather([photo(rows)]).faults
    assert sorted(card.rank for card in faults) == [3, 3, 6, 9, 11, 12, 13]
    assert {str(card)[0] + fault[-2] for card, fault in faults.items()} == {"33", "69", "96", "JK", "QJ", "KQ"}


def test_a_gap_names_the_missing_card_even_when_nothing_can_be_read(foreign, photo):
    rows = suit_rows(foreign, "HS")
    rows[0][6] = None
    gathered = gather([photo(rows)])
    assert gathered.complaints() == ["all the clubs, all the diamonds, 7H: missing"]
    assert mistakes(gathered, foreign) == []


def test_a_named_photo_fills_a_gap_in_a_mirrored_spread(ordinary, photo):
    rows = suit_rows(ordinary, "S")
    queen, rows[0][11] = rows[0][11], None
    gathered = gather([photo(rows, change=np.fliplr), photo([[queen]], "queen of spades.png")])
    assert gathered.complaints() == ["all the clubs, all the diamonds, all the hearts: missing"]
    assert all(each.reading.mirrored < 0.5 for each in gathered.faces.values())


def test_a_folder_of_named_photos_and_its_faults(ordinary, photo, tmp_path):
    names = {card: f"{card}.jpg" for card in DECK[39:]} | {
        Card(12, "S"): "queen_of_spades.jpeg",
        Card(10, "H"): "Th.PNG",
    }
    for seed, (card, name) in enumerate(names.items()):
        photo([[ordinary.faces[card]]], f"cartes à jouer/{name}", seed=seed)
    folder = tmp_path / "cartes à jouer"
    (folder / "KH.png").write_bytes(cv2.imencode(".png", ordinary.faces[Card(13, "H")][..., :3])[1].tobytes())
    photo([[ordinary.faces[Card(2, "S")]]], folder / "two of spades.jpg")
    photo([[ordinary.faces[Card(7, "S")]]], folder / "7H.jpg")
    photo([[None]], folder / "3H.jpg")
    photo([ordinary.backs], folder / "Back.jpg")
    PIL.Image.open(folder / "AS.jpg").save(folder / "AS.avif", speed=10)
    (folder / "AS.jpg").unlink()
    photo([[None]], folder / "cat.jpg")
    (folder / "2H.jpg").write_text("not a photo")
    (folder / "._2S.jpg").write_text("left by macOS")

    gathered = gather([folder])
    faults = {str(card): fault for card, fault in gathered.faults.items() if fault != "missing"}
    assert faults.keys() == {"2S", "7S", "2H", "3H"}
    assert faults["2S"] == "doubled: both 2S.jpg and two of spades.jpg name it"
    assert faults["7S"] == "doubled: it is also where 7H should be"
    assert "2H.jpg is not a photo" in faults["2H"]
    assert "no card in" in faults["3H"]
    assert [str(card) for card in mistakes(gathered, ordinary)] == ["7H"]
    assert (len(gathered.faces), len(gathered.backs)) == (16, 1)
    assert gathered.notes == ["Left out cat.jpg: its name is not a card's."]


def test_sources_that_hold_no_deck_are_refused(photo, tmp_path):
    with pytest.raises(RefereeError, match="no photos in"):
        gather([tmp_path])
    with pytest.raises(RefereeError, match=r"absent\.jpg does not exist"):
        gather([tmp_path / "absent.jpg"])
    with pytest.raises(RefereeError, match=r"no row of cards in .*table\.jpg"):
        gather([photo([[None] * 5], "table.jpg")])
    for number in range(13):
        (tmp_path / f"IMG_{number}.jpg").touch()
    with pytest.raises(RefereeError, match="Too many photos"):
        gather([tmp_path])

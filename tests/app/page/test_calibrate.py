"""`calibrate`: who is who, and what is saved."""

import json
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import Request, urlopen

import numpy as np
import pytest
from playwright.sync_api import expect

from referee.app.settings import Settings, save_settings
from referee.common.area import TableArea
from referee.table.profile import load_profile, save_profile
from tests.support.cameras import wait_until

pytestmark = pytest.mark.slow

EARLIER = TableArea(((0.2, 0.9), (0.8, 0.9), (0.8, 0.1), (0.2, 0.1)))


def ask(url, **body):
    with urlopen(
        Request(url, json.dumps(body).encode() if body else None, {"Content-Type": "application/json"})
    ) as got:
        return json.load(got)


@pytest.fixture(scope="module")
def program(serve, short_video, tmp_path_factory):
    """One run for all these tests. The profiles `table` and `kitchen` were saved before it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIT_REFEREE_HOME", str(tmp_path_factory.mktemp("home")))
        save_settings(Settings(names={"A": "<b>Ann</b>", "B": "Bo"}))
        save_profile("table", EARLIER)
        folder = save_profile("kitchen", EARLIER).parent
        with serve("calibrate", "--source", short_video) as (_, address):
            wait_until(lambda: ask(address + "state")["corners"])
            yield SimpleNamespace(address=address, folder=folder, found=np.array(ask(address + "state")["corners"]))


@pytest.fixture
def page(tab, program):
    ask(program.address + "area", corners=program.found.tolist())
    tab.goto(program.address)
    expect(tab.locator("#phase")).to_have_text("Rows found")
    return tab


def save_as(page, name):
    page.get_by_label("Name of the profile").fill(name)
    with page.expect_response("**/profile"):
        page.keyboard.press("Enter")


def corners_of(program, name):
    return load_profile(str(program.folder / f"{name}.ini")).corners


def test_the_name_that_is_offered_is_a_free_one(program):
    assert ask(program.address + "state")["name"] == "table-2"


def test_a_profile_is_replaced_only_when_asked(page, program):
    expect(page.get_by_label("Name of the profile")).to_have_value(ask(program.address + "state")["name"])
    save_as(page, "Kitchen")
    assert corners_of(program, "kitchen") == EARLIER.corners
    expect(page.locator(".error")).to_contain_text("already a profile 'kitchen'")
    page.get_by_role("button", name="Replace it").click()
    expect(page.locator("#saved")).to_contain_text("Saved")
    assert np.allclose(corners_of(program, "kitchen"), program.found, atol=0.005)


def test_one_press_swaps_the_players(page, program):
    page.get_by_role("button", name="Swap players").click()
    save_as(page, "swapped")
    assert np.allclose(corners_of(program, "swapped"), np.roll(program.found, 2, axis=0), atol=0.005)


def test_the_picture_shows_who_is_who(page):
    seats = [page.locator("#stage").get_by_text(name, exact=True) for name in ("<b>Ann</b>", "Bo")]
    assert [seat.count() for seat in seats] == [1, 1]
    ann_y, bo_y = (seat.bounding_box()["y"] for seat in seats)
    assert ann_y > bo_y
    page.get_by_role("button", name="Swap players").click()
    assert [seat.bounding_box()["y"] for seat in seats] == pytest.approx([bo_y, ann_y], abs=5)


def test_saved_is_taken_down_when_a_corner_moves(page):
    save_as(page, "moved")
    expect(page.locator("#saved")).to_contain_text("Saved")
    page.get_by_label("Far right corner").press("ArrowRight")
    expect(page.locator("#saved")).to_be_empty()


@pytest.mark.parametrize("outline", ["one row", "one row and the spit piles", "across the rows", "three piles"])
def test_an_outline_without_both_rows_is_not_saved(program, outline):
    near, far = program.found[:2], program.found[:1:-1]
    corners = np.vstack([near, (near + (0.3 if outline == "one row" else 0.7) * (far - near))[::-1]])
    corners = np.roll(program.found, 1, axis=0) if outline == "across the rows" else corners
    if outline == "three piles":
        left, right = program.found[[0, 3]], program.found[[1, 2]]
        (near_left, far_left), (near_right, far_right) = left, left + 0.6 * (right - left)
        corners = np.array([near_left, near_right, far_right, far_left])
    answer = ask(program.address + "profile", name=outline, corners=corners.tolist())
    assert not (program.folder / f"{outline}.ini").exists()
    assert "does not hold both rows" in answer["error"]


@pytest.mark.parametrize(("path", "body"), [("/state", {}), ("/profile", {"name": "x", "corners": EARLIER.corners})])
def test_the_port_alone_opens_nothing(program, path, body):
    with pytest.raises(HTTPError, match="403"):
        ask(urljoin(program.address, path), **body)

import cv2
import pytest

from benchmarks.spreads import foreign_deck, ordinary_deck, photograph_rows


@pytest.fixture(scope="session")
def ordinary():
    return ordinary_deck()


@pytest.fixture(scope="session")
def foreign():
    return foreign_deck()


@pytest.fixture
def photo(tmp_path):
    """Photographs rows of cards into a file."""

    def take(rows, name="spread.jpg", change=lambda image: image, **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, change(photograph_rows(rows, **options)))[1].tobytes())
        return path

    return take

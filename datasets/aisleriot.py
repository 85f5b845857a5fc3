"""Cut the decks of Debian's gnome-cards-data into an art folder: python datasets/aisleriot.py ART

It needs that package and librsvg2-bin. `sources.md` credits the decks.
"""

import subprocess
from pathlib import Path

import cv2
import numpy as np
import typer

from referee.learning.art.lettering import ENGLISH, FRENCH, GERMAN, RUSSIAN, Letters
from referee.learning.art.paint import CARD_H, CARD_W
from referee.rules import DECK

SHEETS = Path("/usr/share/aisleriot/cards")
DECKS = {
    "ancient_french": FRENCH,
    "atlasnye_skat": GERMAN,
    "berlin": GERMAN,
    "dondorf": ENGLISH,
    "guyenne-classic": Letters("A", "-", "-", "-"),
    "lattmann": GERMAN,
    "orell": ENGLISH,
    "ornamental": ENGLISH,
    "paris": ENGLISH,
    "rheinland": GERMAN,
    "slavic_costumes": RUSSIAN,
    "Атласные": RUSSIAN,
}
JOKERS_ONLY = ("anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "neoclassical", "plastic", "tigullio")
"""Their jokers join the decks of these names, which the art folder has from other sources."""


def main(art: Path) -> None:
    for name in (*DECKS, *JOKERS_ONLY):
        size = ["-w", str(13 * CARD_W), "-h", str(5 * CARD_H)]
        png = subprocess.run(["rsvg-convert", *size, SHEETS / f"{name}.svgz"], check=True, capture_output=True).stdout
        sheet = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
        assert sheet is not None
        pictures = [picture for row in np.split(sheet, 5) for picture in np.split(row, 13, axis=1)]
        folder = art / "decks" / name.replace("_", "-")
        folder.mkdir(parents=True, exist_ok=True)
        for stem, picture in zip([*map(str, DECK), "joker1", "joker2", "back1"], pictures, strict=False):
            if name in DECKS or stem.startswith("joker"):
                (folder / f"{stem}.png").write_bytes(cv2.imencode(".png", picture)[1].tobytes())
        if name in DECKS:
            (folder / "letters.txt").write_text(" ".join(DECKS[name]), "utf-8")


if __name__ == "__main__":
    typer.run(main)

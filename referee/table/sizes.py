"""The sizes in `calibration/table.toml`, which explains each."""

import tomllib

from referee.common.storage import bundled

_SIZES = tomllib.loads((bundled("calibration") / "table.toml").read_text("utf-8"))

CARD_WIDTH_MM: float = _SIZES["card"]["width_mm"]
CARD_LENGTH_MM: float = _SIZES["card"]["length_mm"]
PITCH_MM: float = _SIZES["row"]["pitch_mm"]
MAX_PITCH_MM: float = _SIZES["row"]["max_pitch_mm"]
WANDER_MM: float = _SIZES["row"]["wander_mm"]
MIN_ROWS_APART_MM: float = _SIZES["table"]["min_rows_apart_mm"]
MAX_ROWS_APART_MM: float = _SIZES["table"]["max_rows_apart_mm"]
ROW_TO_PILES_MM: float = _SIZES["table"]["row_to_piles_mm"]
PILE_OFFSET_MM: float = _SIZES["table"]["pile_offset_mm"]
MARGIN_MM: float = _SIZES["table"]["margin_mm"]

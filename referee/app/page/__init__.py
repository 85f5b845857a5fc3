"""The browser pages: the one at the table, and the one for calibration."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"

"""The browser pages: the one at the table, the one for calibration, and the parts that the report shares."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"

"""Seeing cards: the locator finds those on top, the reader names them, and the finder joins the two for photos."""

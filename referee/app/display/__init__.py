"""What the page and the report share: clips, H.264 and wording."""

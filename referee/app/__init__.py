"""What players see and hear: refereeing in real time, the voice, the pages and the report."""

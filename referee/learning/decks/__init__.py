"""Learning the user's own deck from photographs, and keeping it. Refereeing needs only `store`."""

"""Teaching the models: a user's own deck, rebuilding the shipped ones, and the art that both draw on."""

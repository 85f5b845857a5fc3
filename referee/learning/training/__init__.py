"""Making the models: generated scenes, the training loop and export. Refereeing never imports this."""

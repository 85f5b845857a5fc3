"""What the models and the tracker are fitted to and measured on. None of it is installed."""

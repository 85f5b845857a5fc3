"""Games as their logs record them: one `GameRecord` for each, and the table at any moment."""

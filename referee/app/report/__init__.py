"""After the game: statistics, the HTML report and the video with the referee's overlay and voice."""

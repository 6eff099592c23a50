"""The window and its views. No other layer imports Qt."""

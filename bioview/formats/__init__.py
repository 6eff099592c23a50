"""Files: recordings, models, labels and data sets."""

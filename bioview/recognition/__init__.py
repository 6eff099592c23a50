"""Models: training, fuzzy fusion, events and evaluation."""

"""The body, frames, recordings and results that every other layer shares."""

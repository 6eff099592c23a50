"""The views of the video pathways."""

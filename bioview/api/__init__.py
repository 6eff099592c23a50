"""The public jobs, from paths to results."""

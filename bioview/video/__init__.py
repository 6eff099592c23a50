"""Pose, and the form and motion pathways (Yousefi and Loo)."""

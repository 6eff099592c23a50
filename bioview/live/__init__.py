"""The ring buffer, the threads around it, and outputs to other programs."""

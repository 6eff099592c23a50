"""Scripts that build what bioview ships."""

"""A designer's own files: copying, listing, checking, scoring and generating them. Internal."""

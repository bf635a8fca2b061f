"""A designer's own rules for Into the Woods. The engine reads them as data."""

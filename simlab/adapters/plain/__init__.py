"""Games written in plain Python against a small public protocol."""

"""Shows analyses in the terminal, as HTML and as Markdown. It computes no statistics. Internal."""

"""The component files of Woodlands, read and checked. Plain Python."""

"""Runs on disk: the manifest, the ledger of chunks, and parquet parts. Internal."""

"""What the compiled games share. Importing any module here imports Numba. Internal."""

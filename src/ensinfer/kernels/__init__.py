"""Numba code. Methods import it inside their functions, so that listing them never loads the compiler."""

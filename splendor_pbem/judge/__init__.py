"""The learned evaluation and its search, compiled by numba. The server runs them in a process of their own."""

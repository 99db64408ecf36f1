"""Each module here is a group, whose docstring and `TABLES` make its page in bench/results."""

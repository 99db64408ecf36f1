"""Each module here is a group: its `TABLES` fill the part of docs/validity.md with its name."""

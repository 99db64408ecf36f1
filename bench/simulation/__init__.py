"""Measures how often assay is right, on data drawn with a known truth. Run by bench/validity."""

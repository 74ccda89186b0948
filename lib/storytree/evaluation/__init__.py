"""Measures of summaries, boundaries and roundup recognition. None of it needs Spark."""

"""Roundups are cut into their stories. Any other article is one story."""

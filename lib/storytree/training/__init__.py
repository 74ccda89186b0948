"""Fits the models. Nothing here is imported when articles are analysed."""

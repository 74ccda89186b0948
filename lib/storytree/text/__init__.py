"""Texts become flat arrays of characters and word ids."""

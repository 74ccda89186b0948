"""Drawings of one article's result, built as SVG."""

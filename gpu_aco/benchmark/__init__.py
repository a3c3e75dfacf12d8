"""Repeated runs of algorithms on backends, and the figures that compare them."""

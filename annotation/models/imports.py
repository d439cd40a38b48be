"""Uploaded files and what came of importing them."""

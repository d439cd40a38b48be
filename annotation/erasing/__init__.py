"""Erasing who a person is. What they submitted stays, under their pseudonym."""

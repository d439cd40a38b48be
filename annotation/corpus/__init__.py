"""A project's entities and documents: importing, browsing and removing them."""

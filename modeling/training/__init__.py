"""One training loop for every system that learns, and the record of what it did."""

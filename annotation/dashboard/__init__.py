"""Where a campaign stands, how each person is doing, and what it all costs."""

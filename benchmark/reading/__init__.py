"""Reading outputs side by side."""

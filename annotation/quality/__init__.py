"""What a lead sets up so that work can be trusted: guidelines, practice, checks and rules."""

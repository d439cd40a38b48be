"""What a lead does about submitted work, the log of it, and taking it back."""

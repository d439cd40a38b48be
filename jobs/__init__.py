"""Background jobs: claim, progress, heartbeat, cancel and retry."""

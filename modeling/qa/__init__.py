"""What the QA workflow decides from text alone: seeds, checks and similar questions."""

"""Dataset versions, exports, systems and runs."""

"""Paid workers who come in by a link, from Prolific, MTurk or anywhere else."""

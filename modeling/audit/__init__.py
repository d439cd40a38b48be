"""Checks of a dataset before it is published. `report.audit` runs them all."""

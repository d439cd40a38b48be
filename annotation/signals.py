"""What the apps above this one can listen for."""

from django.dispatch import Signal

# Sent with `project`, once an import that added finished items has been committed.
dataset_imported = Signal()

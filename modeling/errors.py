class InputError(Exception):
    """Something a user can put right. The message names the cause and is shown as it is."""

"""Writing a dataset out. A layout yields files, and a target puts them in a folder or a zip."""

"""The API of dataset versions, runs, scores and studies."""

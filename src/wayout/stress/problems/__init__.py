"""One module for each family of judge problems."""

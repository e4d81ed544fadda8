"""The one-pass scan of a repository's commits, and its cache."""

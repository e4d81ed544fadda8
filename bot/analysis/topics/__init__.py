"""What kinds of work a repository's commits are."""

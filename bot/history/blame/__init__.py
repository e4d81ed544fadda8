"""Who owns each line, carried from commit to commit."""

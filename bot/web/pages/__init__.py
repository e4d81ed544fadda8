"""The pages that people read. They show a stored snapshot, and never scan or train."""

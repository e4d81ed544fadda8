"""What the scan records so that findings need no git."""

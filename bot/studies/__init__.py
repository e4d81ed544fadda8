"""The papers' experiments. Only the command line imports them."""

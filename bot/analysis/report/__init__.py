"""The work list: which landed commits still deserve a look, and what surrounds them."""

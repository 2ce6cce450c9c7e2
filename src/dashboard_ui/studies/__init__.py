"""The list of studies: choosing, naming, removing and comparing them."""

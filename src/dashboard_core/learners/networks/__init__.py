"""Neural networks: their layers, written once for NumPy and JAX, and the loop that trains them."""

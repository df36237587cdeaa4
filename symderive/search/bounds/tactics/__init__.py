"""Ways to trade one inequality for easier ones."""

"""Turns readings into rulings: evidence, rival histories, and what is announced of them."""

"""Stored games: the list, the review, exports, imports and uploads."""

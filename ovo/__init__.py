"""A camera referee for the wooden board game OVO."""

__version__ = "0.1.0"

__all__ = ["__version__"]

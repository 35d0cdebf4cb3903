"""Debian chroots that stand in for a Pi: one for the real picamera2, and one for the installer."""

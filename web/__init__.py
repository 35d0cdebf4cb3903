"""Pages and routes. They are handed the running table and never open a camera."""

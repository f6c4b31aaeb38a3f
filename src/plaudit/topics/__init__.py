"""What reviews talk about, and what they say of it."""

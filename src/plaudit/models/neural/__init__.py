"""Word vectors, and the methods that read a review through them."""

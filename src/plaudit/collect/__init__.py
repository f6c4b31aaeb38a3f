"""Reviews from shops' pages, live or saved."""

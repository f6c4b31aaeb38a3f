"""Published studies, run again with plaudit's methods. docs/replications.md discusses them."""

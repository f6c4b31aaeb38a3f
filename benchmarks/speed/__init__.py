"""Every feature beside its fastest peer. docs/speed.md has the method and the results."""

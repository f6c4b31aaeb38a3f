"""Models that read with a pretrained transformer. They need the `neural` extra."""

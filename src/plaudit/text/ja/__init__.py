"""Japanese: its segmenter, tagger and word lists."""

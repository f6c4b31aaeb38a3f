"""Chinese: its segmenter, tagger and word lists."""

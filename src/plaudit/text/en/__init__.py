"""English: its segmenter, tagger and word lists."""

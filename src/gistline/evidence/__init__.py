"""Finding the turns behind a sentence, and judging it against them."""

"""Words, sentences, names and numbers: what the stages know about language."""

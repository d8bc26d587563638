"""Finding what must not be shown in a text, and covering it with as many characters."""

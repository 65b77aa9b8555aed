"""Data folders as each stored format left them, made from generated data. Every later release must open them whole."""

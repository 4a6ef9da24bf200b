"""How a game is shown to people, as static data that the page and the terminal both read."""

"""Players: a brain in a game, and the text and files that name one."""

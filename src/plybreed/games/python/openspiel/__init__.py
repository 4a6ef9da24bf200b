"""The games of OpenSpiel. Only this package, and the bot that `interop` makes, import it."""

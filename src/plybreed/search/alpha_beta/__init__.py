"""One compiled alpha-beta for every game. `search` is its heart, and `driver` its way in."""

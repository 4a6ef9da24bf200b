"""The script language (docs/scripts.md). It knows no game: each game supplies its sensors."""

"""The options that follow a game's or a player's name, as in `gomoku,size=10`."""

import math

from plybreed.support.errors import InputError, quote

LARGEST = 1e15


class TypedOptions(dict[str, str]):
    """Each as it was typed, with a reader for each kind of value."""

    def add(self, key: str, text: str, what: str) -> None:
        if key.lower() in map(str.lower, self):
            raise InputError(f"The {what} {quote(key)} is given twice.")
        self[key] = text.strip()

    def like(self, key: str, default: bool | int | float | str) -> bool | int | float | str:
        """A value of the default's type."""
        if key not in self:
            return default
        if isinstance(default, bool):
            return self.switch(key, default)
        if isinstance(default, int):
            return self.whole_number(key, default)
        return self.number(key, -LARGEST, LARGEST) if isinstance(default, float) else self[key]

    def switch(self, key: str, default: bool) -> bool:
        text = self.get(key, str(default))
        if text.lower() not in ("true", "false"):
            raise InputError(
                f"Unknown value of {key} {quote(text)}. Write {key}=true or {key}=false."
            )
        return text.lower() == "true"

    def whole_number(self, key: str, default: int) -> int:
        try:
            return int(self.get(key, default))
        except ValueError:
            raise InputError(f"{key} needs a whole number, not {quote(self[key])}.") from None

    def number(self, key: str, least: float, most: float) -> float:
        try:
            number = float(self[key])
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise InputError(
                f"{key} needs a number from {least} to {most}, not {quote(self[key])}."
            )
        return number

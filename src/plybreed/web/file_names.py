"""The name that a person gives to a run or a player, which becomes that of a folder or a file."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from plybreed.support.errors import InputError, quote

ALLOWED = re.compile(r"\w[\w .-]*(?<!\.)")


def _checked(text: str) -> str:
    name = unicodedata.normalize("NFC", text.strip())
    letters = "".join(it for it in name if not unicodedata.category(it).startswith("M"))
    if name and not ALLOWED.fullmatch(letters):
        raise InputError(
            f"{quote(name)} cannot name a folder or a file. Use letters and digits, with any "
            "spaces, dots or dashes between them."
        )
    return name


FileName = Annotated[str, Field(max_length=60), AfterValidator(_checked)]
"""It is empty if none was given."""

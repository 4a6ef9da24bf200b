"""How a call of a shipped program fails: with a code and a text, in place of an exception."""

from plybreed.support.errors import InputError

ILLEGAL_MOVE, BAD_POSITION, BAD_ARGUMENT, NO_MOVE, RULES_FAILED, OUT_OF_MEMORY = range(1, 7)
CODES = {name: code for name, code in dict(vars()).items() if name.isupper()}


class UnshippableError(InputError):
    """Something in a program cannot run without Python."""


class CallError(InputError):
    """A kernel raises it as `CallError(code, text)`, with constants."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(code, text)
        self.code, self.text = code, text

    def __str__(self) -> str:
        return self.text


def failure_of(kind: type[BaseException], arguments: tuple[object, ...]) -> tuple[int, str]:
    """The code and the text for a `raise`. Of its arguments, only constants are known."""
    if issubclass(kind, CallError):
        code, text = arguments
        return int(str(code)), str(text)
    if issubclass(kind, MemoryError):
        return OUT_OF_MEMORY, "The rules need more memory than there is for them."
    said = " ".join(it for it in arguments if isinstance(it, str))
    if issubclass(kind, InputError) and said:
        return RULES_FAILED, said
    return RULES_FAILED, f"The rules raised {kind.__name__}{': ' * bool(said)}{said}"

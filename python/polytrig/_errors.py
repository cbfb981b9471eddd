"""The exceptions of the C++ library, in Python."""


class InputError(ValueError):
    """The request is malformed, past a stated limit, or impossible on this machine."""


class CheckFailed(RuntimeError):
    """The request is sound, but a budget cannot be met or a check failed."""

"""Errors that a user can act on. Their messages name the cause and need no traceback."""


class PellucidError(Exception):
    """The base of all errors that Pellucid raises on purpose."""


class InputError(PellucidError, ValueError):
    """A text, file, saved model or setting is not what it should be."""


class SetupError(PellucidError, RuntimeError):
    """A program, package, model or download is not available."""

"""Errors that are shown to the user as a message, never as a traceback."""


class UnrenderError(Exception):
    """The work could not be done. The message says why."""


class UsageError(UnrenderError):
    """An argument, or a file that the user wrote, is wrong. The message says how to mend it."""


class PageError(UnrenderError):
    """One page is refused. The message gives the cause, and other pages go on."""

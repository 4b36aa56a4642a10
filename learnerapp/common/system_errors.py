"""Why the system refused, as a message: its own text is in English whatever the app's language."""

import errno
from pathlib import Path

from learnerapp.common.errors import FileError
from learnerapp.common.i18n import N_
from learnerapp.common.messages import Message, message

_CAUSES = {
    errno.ENOENT: N_("No such file or folder"),
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Permission denied"),
    errno.EEXIST: N_("A file of that name is in the way"),
    errno.EISDIR: N_("It is a folder"),
    errno.ENOTDIR: N_("A part of the path is not a folder"),
    errno.ENAMETOOLONG: N_("The name is too long"),
    errno.EINVAL: N_("The name or the request is not valid on this disk"),
    errno.ELOOP: N_("Its links lead in a circle"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EDQUOT: N_("The disk quota is used up"),
    errno.EFBIG: N_("The file is too large"),
    errno.EROFS: N_("The disk is read-only"),
    errno.EIO: N_("The disk could not be read or written"),
    errno.EBUSY: N_("It is in use by another program"),
    errno.EMFILE: N_("Too many files are open"),
    errno.ENFILE: N_("Too many files are open"),
    errno.ENOMEM: N_("There is not enough memory"),
    errno.EAGAIN: N_("The system is short of resources"),
    errno.EPIPE: N_("The connection was broken"),
    errno.ETIMEDOUT: N_("The connection timed out"),
}


def cannot_open(path: Path, error: OSError) -> FileError:
    return FileError("open-failed", "{path} cannot be opened: {cause}.", path=str(path), cause=cause_of(error))


def too_large_to_read(path: Path) -> FileError:
    return FileError("no-memory", "There is not enough memory to read {path}.", path=str(path))


def cause_of(error: Exception) -> Message:
    """A phrase with no full stop. An error that has no number can only be quoted, and is marked as such."""
    number = error.errno if isinstance(error, OSError) else None
    if number is None:
        return message("system-error", "Technical detail: {detail}", detail=str(error))
    if number in _CAUSES:
        return Message("system-error", _CAUSES[number], {})
    return message("system-error", "System error {code}", code=errno.errorcode.get(number, number))

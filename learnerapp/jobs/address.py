"""Where a cluster's scheduler is. Dask runs whatever its peers send, so only this computer is trusted without TLS."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from learnerapp.common.errors import InputError

TlsFiles = Sequence[str | os.PathLike[str] | None]
"""The authority's certificate, this computer's certificate, and its key."""

_FORM = re.compile(r"(?:(tcp|tls)://)?(\w[\w.-]*|\[[0-9a-f:.]+\])(?::(\d{1,5}))?/?", re.ASCII)
_DASK_PORT = 8786


@dataclass(frozen=True)
class Address:
    """It has no tag, and so cannot be saved."""

    url: str
    tls: tuple[Path, ...] = ()


def parse_address(text: str, tls: TlsFiles | None = ()) -> Address:
    """It goes by the text alone: what a name resolves to is up to the network, and can change before it is used."""
    match = _FORM.fullmatch(text.strip().lower()) if isinstance(text, str) else None
    if not match or not 0 < int(match[3] or _DASK_PORT) < 2**16:
        raise InputError(
            "bad-address", "“{text}” is not the address of a cluster, such as tls://lab-server:8786.", text=str(text)
        )
    files = [tls] if isinstance(tls, str | os.PathLike) else [file for file in tls or () if file]
    scheme, host = match[1] or ("tls" if files else "tcp"), "127.0.0.1" if match[2] == "localhost" else match[2]
    if scheme == "tcp" and not _is_loopback(host):
        raise InputError(
            "cluster-needs-tls",
            "A cluster on another computer needs TLS, or anyone on the network could read the table and run programs "
            "here. Give an address that starts with tls://, and the three certificate files.",
        )
    if scheme == "tcp" and files:
        raise InputError("tls-unused", "With certificate files, the address must start with tls://.")
    if scheme == "tls" and len(files) != 3:
        raise InputError(
            "tls-files", "TLS needs three files: the authority's certificate, your certificate and your key."
        )
    return Address(f"{scheme}://{host}:{int(match[3] or _DASK_PORT)}", tuple(Path(file).absolute() for file in files))


def cluster_address(text: str | None, tls: TlsFiles) -> Address | None:
    """For the fronts in which a cluster is optional."""
    if text is None and tls and (isinstance(tls, os.PathLike) or any(tls)):
        raise InputError("tls-without-cluster", "Certificate files were given, but no address of a cluster.")
    return None if text is None else parse_address(text, tls)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False

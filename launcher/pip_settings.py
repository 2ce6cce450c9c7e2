"""pip's index, proxy and certificates, in uv's terms. Hospitals set them for pip, and uv does not read them."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

# A later section overrides an earlier one.
SECTIONS = ("global", "install", ":env:")
RENAMED = {"default-timeout": "timeout", "pypi-url": "index-url"}


def read(listing: str) -> dict[str, str]:
    """The settings in force for an installation, from what `pip config list` prints."""
    lines = [line.partition("=") for line in listing.splitlines()]
    return {
        RENAMED.get(name, name): ast.literal_eval(value)
        for section in SECTIONS
        for key, _, value in lines
        if key.startswith(f"{section}.") and (name := key.partition(".")[2])
    }


def for_uv(pip: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """The environment to run uv in. An address may hold a password, which a command line would show to everyone."""
    extra = _places(pip.get("extra-index-url", ""))
    ours = {
        "UV_INDEX_URL": pip.get("index-url", ""),
        "UV_EXTRA_INDEX_URL": " ".join(extra),
        # pip looks in every index, where uv would stop at the first that has any version.
        "UV_INDEX_STRATEGY": "unsafe-best-match" if extra else "",
        "UV_FIND_LINKS": ",".join(_places(pip.get("find-links", ""))),
        "UV_INSECURE_HOST": " ".join(pip.get("trusted-host", "").split()),
        "UV_HTTP_TIMEOUT": pip.get("timeout", "").partition(".")[0],
        "UV_SYSTEM_CERTS": "true",
    }
    proxy = pip.get("proxy", "")
    bundle = pip.get("cert") or environment.get("REQUESTS_CA_BUNDLE") or environment.get("CURL_CA_BUNDLE", "")
    # For pip these outrank the general variables. What is set for uv itself outranks the rest.
    overriding = {
        "SSL_CERT_FILE": bundle and str(Path(bundle).expanduser()),
        "SSL_CLIENT_CERT": pip.get("client-cert", ""),
        "HTTP_PROXY": proxy,
        "HTTPS_PROXY": proxy,
    }
    return {**_given(ours), **environment, **_given(overriding)}


def options_for_uv(pip: Mapping[str, str]) -> list[str]:
    return ["--no-index"] if pip.get("no-index", "").lower() in ("1", "true", "yes", "on", "y", "t") else []


def _given(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if value}


def _places(listed: str) -> list[str]:
    """pip passes over a folder that is not there, and uv would stop."""
    return [place for place in listed.split() if _may_exist(place)]


def _may_exist(place: str) -> bool:
    address = urlparse(place)
    if address.scheme == "file" and not address.netloc:
        return Path(url2pathname(address.path)).exists()
    return "://" in place or Path(place).exists()

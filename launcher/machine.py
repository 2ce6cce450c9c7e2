"""Which computers and Pythons the libraries are made for. As a script, it prints the version of a suitable Python."""

from __future__ import annotations

import platform
import sys
import sysconfig
from typing import NamedTuple

OLDEST, NEWEST = (3, 11), (3, 15)
OLDEST_MACOS = 13
SUITABLE = "Python {}.{} to {}.{}".format(*OLDEST, *NEWEST)
REQUEST = "cpython>={}.{},<{}.{}".format(*OLDEST, NEWEST[0], NEWEST[1] + 1)
DOWNLOADS = "https://www.python.org/downloads/"
ELSEWHERE = "Use another computer, or open a colleague's cohortbench in your browser: see docs/deploy.md."


class Python(NamedTuple):
    """`built_for` is such as "win-amd64", "macosx-arm64" or "linux-x86_64"."""

    version: tuple[int, int]
    built_for: str
    is_standard: bool = True
    is_64_bit: bool = True
    macos: int | None = None

    @classmethod
    def running(cls) -> Python:
        # One file holds a Mac's Python for both processors. Windows names the computer's, even under emulation.
        built_for = f"macosx-{platform.machine()}" if sys.platform == "darwin" else sysconfig.get_platform()
        is_standard = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
        macos = platform.mac_ver()[0].partition(".")[0]
        return cls(sys.version_info[:2], built_for, is_standard, sys.maxsize > 2**32, int(macos) if macos else None)

    @property
    def obstacle(self) -> str:
        """What the user must put right, since another version of the same Python would not help."""
        if self.built_for == "macosx-x86_64":
            return (
                f"cohortbench cannot run on an Intel Mac, for which JAX and numba are not made. {ELSEWHERE}\n"
                f"If this Mac has an Apple chip, only its Python is Intel's: install one from {DOWNLOADS}"
            )
        if self.macos and self.macos < OLDEST_MACOS:
            return f"cohortbench's libraries need macOS {OLDEST_MACOS} or newer. Update macOS, and run this again."
        if self.built_for == "win-arm64":
            return (
                "cohortbench cannot run on Python for ARM64 Windows, for which JAX is not made. "
                f'Run it with Python from the "Windows installer (64-bit)" at {DOWNLOADS}windows/'
            )
        if not self.is_64_bit:
            return f"cohortbench cannot run on a 32-bit Python. Run it with a 64-bit one, from {DOWNLOADS}"
        return ""

    @property
    def suits(self) -> bool:
        return OLDEST <= self.version <= NEWEST and self.is_standard and not self.obstacle


if __name__ == "__main__" and Python.running().suits:
    print("{}.{}".format(*sys.version_info))

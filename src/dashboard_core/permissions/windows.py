"""Windows ignores modes. A new file takes its folder's access list, unless it is created with one of its own."""

import ctypes
import msvcrt
import os
import sys
from ctypes import POINTER, byref
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, LPWSTR
from functools import cache
from pathlib import Path
from typing import Any

assert sys.platform == "win32"

# Nothing inherited (P), and full access for the system, administrators, this account and the file's owner. The last two
# differ on a share that is reached under another name, and for a file that was made "as administrator".
ACCESS_LIST = "D:P(A;{down};FA;;;SY)(A;{down};FA;;;BA)(A;{down};FA;;;{account})(A;{down};FA;;;OW)"
GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, INVALID_HANDLE = 0x40000000, 1, 0x80, HANDLE(-1).value
CURRENT_PROCESS_TOKEN, TOKEN_USER, SDDL_REVISION = HANDLE(-4), 1, 1

_kernel, _security = (ctypes.WinDLL(name, use_last_error=True) for name in ("kernel32", "advapi32"))
_kernel.CreateFileW.restype = HANDLE


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", DWORD), ("descriptor", LPVOID), ("inherit_handle", BOOL))


def create_file(path: Path) -> int:
    handle = _kernel.CreateFileW(
        LPCWSTR(str(path)), GENERIC_WRITE, 0, byref(_attributes("")), CREATE_NEW, FILE_ATTRIBUTE_NORMAL, None
    )
    _require(handle != INVALID_HANDLE)
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)


def create_folder(path: Path) -> None:
    """Its list is handed down to the files and folders in it, such as SQLite's."""
    _require(_kernel.CreateDirectoryW(LPCWSTR(str(path)), byref(_attributes("OICI"))))


@cache
def _attributes(handed_down: str) -> _SecurityAttributes:
    descriptor, words = LPVOID(), LPCWSTR(ACCESS_LIST.format(down=handed_down, account=this_account()))
    _require(
        _security.ConvertStringSecurityDescriptorToSecurityDescriptorW(words, SDDL_REVISION, byref(descriptor), None)
    )
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


@cache
def this_account() -> str:
    """Its security identifier, such as S-1-5-21-…-1001."""
    user, identifier = (ctypes.c_uint64 * 32)(), LPWSTR()
    _require(
        _security.GetTokenInformation(CURRENT_PROCESS_TOKEN, TOKEN_USER, user, ctypes.sizeof(user), byref(DWORD()))
    )
    _require(_security.ConvertSidToStringSidW(LPVOID(ctypes.cast(user, POINTER(LPVOID))[0]), byref(identifier)))
    return str(identifier.value)


def _require(succeeded: Any) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())

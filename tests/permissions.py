"""A folder that is shared with everyone, and who can read what is put in it, on each system."""

import ctypes
import os
import subprocess
import sys
from contextlib import contextmanager

ACCESS_LIST = 4


@contextmanager
def shared_with_everyone(folder):
    if sys.platform == "win32":
        security, descriptor = ctypes.windll.advapi32, ctypes.c_void_p()
        words = "D:P(A;OICI;FA;;;WD)"
        assert security.ConvertStringSecurityDescriptorToSecurityDescriptorW(words, 1, ctypes.byref(descriptor), None)
        assert security.SetFileSecurityW(str(folder), ACCESS_LIST, descriptor)
    elif sys.platform == "darwin":
        subprocess.run(["/bin/chmod", "+a", "everyone allow read,file_inherit,directory_inherit", folder], check=True)
    before = os.umask(0o002)
    try:
        yield folder
    finally:
        os.umask(before)


def access_to(path):
    """The mode where it counts, and the access list where there is one."""
    if sys.platform == "win32":
        security, descriptor, words = ctypes.windll.advapi32, ctypes.create_string_buffer(4096), ctypes.c_wchar_p()
        assert security.GetFileSecurityW(str(path), ACCESS_LIST, descriptor, 4096, ctypes.byref(ctypes.c_ulong()))
        convert = security.ConvertSecurityDescriptorToStringSecurityDescriptorW
        assert convert(descriptor, 1, ACCESS_LIST, ctypes.byref(words), None)
        return 0, words.value
    listed = subprocess.check_output(["/bin/ls", "-led", path], text=True) if sys.platform == "darwin" else ""
    return path.stat().st_mode & 0o777, listed.partition("\n")[2]


def colleagues_can_read(path):
    mode, access_list = access_to(path)
    return bool(mode & 0o077) or any(who in access_list for who in (";WD)", ";BU)", ";AU)", "everyone"))

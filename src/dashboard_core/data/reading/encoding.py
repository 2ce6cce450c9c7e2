"""Bytes to text."""

from bs4.dammit import UnicodeDammit


def decoded(content: bytes, declared: str = "") -> UnicodeDammit:
    """By the byte-order mark, else as UTF-8 if it is valid, else in the encoding that the file declares or Western."""
    return UnicodeDammit(content, user_encodings=["utf-8", declared or "windows-1252", "windows-1252", "latin-1"])


def text_of(content: bytes, declared: str = "") -> str:
    return content.decode() if content.isascii() else decoded(content, declared).unicode_markup or ""

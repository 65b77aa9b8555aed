"""From a file to its bytes and its text."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from podium.errors import ConfigurationError, InputError
from podium.tables.limits import check_unpacked

BLOCK_BYTES = 16 << 20
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # of those that fit, the first is taken: almost any bytes fit cp1252
# Other single-byte encodings, read as cp1252: a word of accented letters alone, or a sign in the middle of a word.
_GARBLED = re.compile(r"[À-ÿ]{5}|[A-Za-z][³¹¶‡†\u02c6‰\xb8Ÿ][a-z]|[a-z][ŸŽ]|[a-z]{4}³")


class _Gunzipped(io.RawIOBase):
    def __init__(self, packed: BinaryIO, source: str) -> None:
        self._packed = packed
        self._unpacked = gzip.GzipFile(fileobj=packed)
        self._source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._unpacked.readinto(buffer)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{self._source} is a damaged or incomplete gzip file. Fetch or pack it again.") from None
        size = self._unpacked.tell()
        if self._packed.seekable() and size > 100 * (taken := self._packed.tell()):
            # No real table packs so well, so the rest is taken to be more of the same, and is not unpacked to find out.
            size = size * os.fstat(self._packed.fileno()).st_size // taken
        check_unpacked(self._source, size)
        return count

    def close(self) -> None:
        self._unpacked.close()
        self._packed.close()
        super().close()


def open_bytes(path: str | Path, *, name: str | None = None) -> BinaryIO:
    """The file's bytes, gunzipped if need be. `name` is what messages call it."""
    try:
        stream = Path(path).open("rb")  # noqa: SIM115 (the caller closes it)
    except OSError as error:
        raise InputError(f"Cannot read {name or path}: {error.strerror}.") from None
    if stream.peek(2)[:2] != b"\x1f\x8b":
        return stream
    return io.BufferedReader(_Gunzipped(stream, name or Path(path).name), 1 << 20)


def read_text(path: str | Path, encoding: str | None = None, *, name: str | None = None) -> str:
    """The file's text, without a byte-order mark."""
    return "".join(block.decode() for block in utf8_blocks(path, encoding, name=name))


def utf8_blocks(path: str | Path, encoding: str | None = None, *, name: str | None = None) -> Iterator[bytes]:
    """The file's text in UTF-8, a block at a time. ASCII reads the same in every candidate, so it decides nothing."""
    source = name or Path(path).name
    decoder = _decoder(encoding) if encoding else None
    with open_bytes(path, name=name) as stream:
        try:
            while block := _read_block(stream):
                if decoder is None and block.isascii():
                    yield block
                    continue
                decoder = decoder or _decoder(encoding := _detect(block, source))
                yield decoder.decode(block).removeprefix("\ufeff").encode()
            if decoder:
                decoder.decode(b"", final=True)
        except UnicodeError:
            raise InputError(
                f"{source} is not {encoding} text throughout. Save it as UTF-8, or name its `encoding`."
            ) from None


def _read_block(stream: BinaryIO) -> bytes:
    """A block that does not end inside a character."""
    parts = [stream.read(BLOCK_BYTES)]
    while parts[-1][-1:] >= b"\x80" and len(parts) < 10_000:
        parts.append(stream.read(2))
    return b"".join(parts)


def _detect(block: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(block, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise InputError(f"{source} is not text in UTF-8, UTF-16 or cp1252. Save it as UTF-8, or name its `encoding`.")
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding))
    if match.encoding == "cp1252" and _GARBLED.search(str(match)):
        raise InputError(
            f"{source} is not text in UTF-8 or UTF-16, and reads as nonsense in cp1252. Save it as UTF-8, or name its "
            "`encoding`, such as cp1250, cp1251, mac-roman or, if it is right after all, cp1252."
        )
    return match.encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # refuses codecs, such as zlib, that are not for text
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise ConfigurationError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or mac-roman.") from None

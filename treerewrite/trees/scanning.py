"""Reading and writing the smallest pieces of CoNLL-U in bytes, without making strings of them."""

from typing import Final

from librt.strings import BytesWriter, read_i64_le, write_i64_le
from librt.vecs import vec
from mypy_extensions import i32, i64, u8

TAB: Final = 0x09
NEWLINE: Final = 0x0A
RETURN: Final = 0x0D
SPACE: Final = 0x20
HASH: Final = 0x23
DASH: Final = 0x2D
DOT: Final = 0x2E
ZERO: Final = 0x30
NINE: Final = 0x39
COLON: Final = 0x3A
EQUALS: Final = 0x3D
UNDERSCORE: Final = 0x5F
BAR: Final = 0x7C

NOT_A_NUMBER: Final = -1
_MOST_DIGITS: Final = 9
_EACH_BYTE: Final = 0x01010101010101
_FEW_BYTES: Final = 64


def read_number(data: bytes, start: i64, end: i64) -> i64:
    """The number that these bytes spell, with no sign and no leading zero; or NOT_A_NUMBER."""
    if not 0 < end - start <= _MOST_DIGITS or (data[start] == ZERO and end - start > 1):
        return NOT_A_NUMBER
    number: i64 = 0
    for at in range(start, end):
        byte: i64 = data[at]
        if not ZERO <= byte <= NINE:
            return NOT_A_NUMBER
        number = 10 * number + byte - ZERO
    return number


def write_number(out: BytesWriter, number: i64) -> None:
    tens = number // 10
    if tens >= 10:
        write_number(out, tens)
    elif tens:
        out.append(u8(ZERO + tens))
    out.append(u8(ZERO + number - 10 * tens))


def find(data: bytes, byte: i64, start: i64, end: i64) -> i64:
    """Where a byte first stands between two places, or `end`."""
    while start < end and data[start] != byte:
        start += 1
    return start


def next_control(data: bytes, at: i64) -> i64:
    """Where the next tab, line break or lower byte stands. One must follow, with eight bytes after it.

    It tests seven bytes at once (SWAR), as all the input passes through here. Seven cannot overflow.
    """
    while True:
        several = read_i64_le(data, at)
        # A byte's high bit is set by the sum if it is above NEWLINE, and by itself if it is not ASCII.
        found = (
            ~(((several & _EACH_BYTE * 0x7F) + _EACH_BYTE * (0x7F - NEWLINE)) | several) & _EACH_BYTE * 0x80
        )
        if found:
            bytes_below = ((found & -found) >> 7) - 1 & _EACH_BYTE
            return at + bytes_below % 255  # That adds up its bytes.
        at += 7


def copy(out: BytesWriter, data: bytes, start: i64, end: i64) -> None:
    """Write some bytes. For a few, that is quicker eight at a time than by making a slice of them."""
    if end - start > _FEW_BYTES or end + 8 > len(data):
        out.write(data[start:end])
        return
    length = len(out) + end - start
    for at in range(start, end, 8):
        write_i64_le(out, read_i64_le(data, at))
    out.truncate(length)


def count_lines(data: bytes) -> i64:
    """Twice as fast as `bytes.count`, as the C compiler vectorises it."""
    count: i32 = 0  # Twice as many of these fit in a register.
    for byte in vec[u8](data):
        if byte == NEWLINE:
            count += 1
    return i64(count)


def stands_at(data: bytes, at: i64, end: i64, wanted: bytes) -> bool:
    """Whether the bytes from `at` to `end` start with those wanted."""
    length: i64 = len(wanted)
    if end - at < length:
        return False
    same: i64 = 0
    while same + 8 <= length and read_i64_le(data, at + same) == read_i64_le(wanted, same):
        same += 8
    while same < length and data[at + same] == wanted[same]:
        same += 1
    return same == length

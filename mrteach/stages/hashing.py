"""Hadoop's hash of a key, and the reducer that it picks. In Java it is this loop:

    code = 1
    for byte in key:             # A byte counts from -128 to 127.
        code = 31 * code + byte  # The code wraps around at 32 bits.

That is the key read as a number in base 31, and `int(digits, 31)` reads one several times as fast
as the loop. A byte is too large for one digit, so we write it as two: 31 * high + low.

Function jobs ship this module to their tasks, so it imports nothing.
"""

DIGITS = b"0123456789abcdefghijklmnopqrstu"
SHIFT = 5  # Added to each high digit and taken off again, because digits cannot be negative.
SIGNED = [*range(128), *range(-128, 0)]
HIGH = bytes(DIGITS[byte // 31 + SHIFT] for byte in SIGNED)
LOW = bytes(DIGITS[byte % 31] for byte in SIGNED)
LONGEST = 128  # Bytes read as one number.
POWERS = [31**length for length in range(LONGEST + 1)]
SHIFTS = [SHIFT * (power - 1) // 30 for power in POWERS]  # 0, 5, 55, 555, ... in base 31.


def hash_code(key: bytes, code: int = 1) -> int:
    """The hash without its sign bit, as partitioners use it."""
    length = len(key)
    if length > LONGEST:
        for start in range(0, length, LONGEST):
            code = hash_code(key[start : start + LONGEST], code)
    elif length:
        high = int(key.translate(HIGH), 31) - SHIFTS[length]
        code = code * POWERS[length] + 31 * high + int(key.translate(LOW), 31)
    return code & 0x7FFFFFFF


def label_for(reducer: int, reducers: int) -> str:
    """Four characters that KeyFieldBasedPartitioner, whose hash starts at 0, sends to this reducer.

    The hash reads them as a number in base 31, so we write down the number that we want.
    """
    powers = POWERS[3::-1]
    number = (reducer - ord("0") * sum(powers)) % reducers
    return "".join(chr(ord("0") + number // power % 31) for power in powers)

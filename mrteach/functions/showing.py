"""A pair from inside a job, as a person would write it."""

from mrteach.streaming.spec import Spec
from mrteach.values import keys
from mrteach.values.literals import PICKLED, Mistake, show


def readable(spec: Spec, key: bytes, value: bytes) -> tuple[str, str]:
    """A traced pair of any job, from any stage."""
    key_text, value_text = (item.decode(errors="backslashreplace") for item in (key, value))
    if "mapper" not in spec.functions:
        return key_text, value_text
    try:
        if not key_text.isprintable() or value_text.startswith(keys.END):
            item, value_text = keys.key_and_value(key_text, value_text)
            if keys.THEN in key_text:  # With what its values are sorted by.
                item = item, keys.decode(key_text.partition(keys.THEN)[2])
            key_text = item if type(item) is str and item.isprintable() else show(item)
        if PICKLED in key_text + value_text:
            key_text, value_text = _unpickled(key_text), _unpickled(value_text)
    except (ValueError, LookupError, Mistake):  # An input's own control characters, or cut short.
        key_text = key_text if key_text.isprintable() else repr(key_text)
    return key_text, value_text


def _unpickled(text: str) -> str:
    """What each pickle says of itself. It is not loaded: this may be a script's text."""
    import re

    return re.sub(rf"""{re.escape(PICKLED)}(['"])(.*?)\1, '[\w+/=]*('\)|$)""", r"\2", text)

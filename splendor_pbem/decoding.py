"""The text of a file that a person saved, in any of the encodings that editors write."""

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]


def decoded(saved: bytes) -> str | None:
    """None if it is no text. With one sample the library takes cp1252 for UTF-16, and with long ones refuses names."""
    # Imported late, since few servers ever need its memory.
    from charset_normalizer import from_bytes

    found = from_bytes(saved, steps=16, chunk_size=12, threshold=2, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    return str(found.best()) if found else None

"""Whether two names that the user typed are meant as one."""

import re

_MIN_LETTERS = 4


def is_slip(name: str, meant: str, *, rare: bool) -> bool:
    """Whether they differ only in separators, or by one slip of the keyboard in one word.

    A changed letter counts only in a `rare` name: `light` and `night` are two conditions.
    """
    words = _words(name)
    meant_words = _words(meant)
    if "".join(words) == "".join(meant_words):
        # A sign is no separator: `+water` and `-water` differ, and so do `1.5` and `15`.
        return _signs_and_numbers(name) == _signs_and_numbers(meant)
    if len(words) != len(meant_words):
        return False
    differing = [pair for pair in zip(words, meant_words, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1 or _signs_and_numbers(name) != _signs_and_numbers(meant):
        return False
    shorter, longer = sorted(differing[0], key=len)
    if len(longer) < _MIN_LETTERS or not (shorter + longer).isalpha() or name.isupper():
        return False
    if len(shorter) < len(longer):
        return any(longer[:place] + longer[place + 1 :] == shorter for place in range(len(longer)))
    changed = [place for place in range(len(longer)) if shorter[place] != longer[place]]
    swapped = len(changed) == 2 and changed[1] == changed[0] + 1 and sorted(shorter) == sorted(longer)
    return swapped or (rare and len(changed) == 1)


def _words(name: str) -> list[str]:
    """`salt`, `r` and `2` for `saltR_2`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def _signs_and_numbers(name: str) -> list[str]:
    return re.findall(r"\d+(?:[.,]\d+)?|\+|(?<!\w)-|-(?!\w)", name)

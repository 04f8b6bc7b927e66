"""The languages that ship: English, and one for each catalogue. A catalogue is read when it is first needed."""

import re
import unicodedata
from functools import cache
from gettext import GNUTranslations
from importlib import resources
from io import BytesIO

from babel import Locale

from splendor_pbem.i18n import ENGLISH, Language

_CATALOGUES = resources.files("splendor_pbem.i18n") / "catalogues"
CODES = ("en", *sorted(file.name.removesuffix(".po") for file in _CATALOGUES.iterdir() if file.name.endswith(".po")))


def language_for(code: str | None) -> Language:
    """English, if there is no such catalogue any more."""
    return _load(code if code and code in CODES else "en")


@cache
def names() -> dict[str, str]:
    """Each language's name for itself, from its catalogue's header. Asking Babel would load a megabyte for each."""
    texts = ((code, (_CATALOGUES / f"{code}.po").read_bytes()) for code in CODES[1:])
    return {"en": "English"} | {
        code: re.findall(rb'"Language-Team: (.*)\\n"', text)[0].decode() for code, text in texts
    }


def code_named(typed: str, in_language: str) -> str | None:
    """The language that has this name: its own, its English one, or the one that it has `in_language`."""
    wanted = _folded(typed)
    for code in CODES:
        known = (Locale.parse(each).languages.items() for each in (code, "en", in_language))
        # Also with a script or a region, such as "Simplified Chinese".
        if any(key.partition("_")[0] == code and _folded(name) == wanted for each in known for key, name in each):
            return code
    return None


def _folded(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name.casefold())))


@cache
def _load(code: str) -> Language:
    if code == "en":
        return ENGLISH
    # Imported late, so that a site in English is spared their memory.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with (_CATALOGUES / f"{code}.po").open("rb") as file:
        catalogue, compiled = read_po(file, abort_invalid=True), BytesIO()
    write_mo(compiled, catalogue)
    compiled.seek(0)
    lists = Locale.parse(code).list_patterns
    patterns = (tuple(lists[style][part] for part in ("2", "middle", "end")) for style in ("standard", "or"))
    return Language(catalogue.locale_identifier or code, GNUTranslations(compiled), *patterns)

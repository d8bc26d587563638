"""The language to write in, by its code and by the name that a model knows."""

from contextlib import suppress
from dataclasses import dataclass

from babel import Locale, UnknownLocaleError, localedata

from gistline.errors import UsageError


@dataclass(frozen=True)
class Language:
    code: str  # ISO 639-1, as conversations have
    name: str  # in English, with any region or script

    @classmethod
    def of(cls, code: str) -> "Language":
        return cls(code, Locale("en").languages.get(code, code))

    @classmethod
    def typed(cls, text: str) -> "Language":
        """From "de", "pt-BR", "German" or "Deutsch"."""
        wanted = text.strip().casefold()
        english = {name.casefold(): code for code, name in Locale("en").languages.items()}
        with suppress(ValueError, UnknownLocaleError):
            locale = Locale.parse(english.get(wanted, wanted).replace("-", "_"))
            return cls(locale.language, locale.english_name or text)
        for code in localedata.locale_identifiers():
            if len(code) == 2 and (Locale(code).language_name or "").casefold() == wanted:
                return cls.of(code)
        raise UsageError(f"Unknown language {text!r}. Give its code or name, such as de, pt-BR or Japanese.")

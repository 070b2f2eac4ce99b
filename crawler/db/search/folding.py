"""Text as it is searched. PostgreSQL's own idea of letter case depends on its locale."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no spaces around words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")


def folded(text: str) -> str:
    """Words alone, with neither case nor accents."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold().replace("\u0131", "i"))
    kept = (c if unicodedata.category(c).startswith(("L", "M", "N", "So")) else " " for c in plain)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))

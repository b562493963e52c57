"""The direction in which a language is written."""

import re

_RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "aran", "hebr", "mand", "nkoo", "rohg", "syrc", "thaa"}
# Those whose usual script is one of the above. "iw" and "ji" are old codes for "he" and "yi".
_RIGHT_TO_LEFT_LANGUAGES = {
    *("ar", "arb", "arc", "ary", "arz", "azb", "bal", "ckb", "dv", "fa", "he", "iw", "ji", "ks"),
    *("lrc", "mzn", "nqo", "pnb", "prs", "ps", "rhg", "sd", "skr", "syr", "ug", "ur", "yi"),
}


def direction(lang: str) -> str:
    """HTML's `dir` for a language tag. A script in the tag decides, as in az-Arab or sd-Deva."""
    language, *subtags = re.split("[-_]", lang.lower())
    if subtags and len(subtags[0]) == 4 and subtags[0].isalpha():
        return "rtl" if subtags[0] in _RIGHT_TO_LEFT_SCRIPTS else "ltr"
    return "rtl" if language in _RIGHT_TO_LEFT_LANGUAGES else "ltr"

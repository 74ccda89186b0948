"""Gets the text out of a web page, and stray markup out of a text. Other text is untouched."""

import html
import re
import warnings
from functools import cache
from importlib import import_module
from types import ModuleType

_PAGE = re.compile(r"<(?:!doctype\s+html|html|body)[\s>]", re.I)
_BLOCKS = (
    "address|article|aside|blockquote|center|d[dlt]|div|figcaption|figure|footer|h[1-6]|header|hr"
    "|li|main|nav|[ou]l|p|pre|section|table|tbody|thead|tr|body|html|head|title"
)
_INLINE = (
    "a|abbr|audio|b|br|button|cite|code|del|em|embed|font|form|i|iframe|img|input|ins|label|link"
    "|mark|meta|noscript|o:p|object|picture|q|s|small|source|span|strong|su[bp]|t[dh]|time|u|video"
    "|wbr|script|style|svg|path"
)
_HIDDEN = re.compile(
    r"<(script|style)\b[^<>]*>(?:[^<]|<(?!/?\1))*+</\1\s*>|<!--(?:[^<]|<(?!!--))*?-->", re.I
)
# Known names only, and attributes must have values: "<b and c>" and "<jo@example.org>" are prose.
# A tag that never closes loses its name and whole attributes, but not the prose after them.
_TAG = re.compile(
    rf"""</?({_BLOCKS}|{_INLINE})(?:\s*/?>|\s(?=[^<>=]*=)[^<>]*>|(?:\s+[\w-]+="[^"<>]*")+)""", re.I
)
_IS_BLOCK = re.compile(_BLOCKS, re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n)++[^\S\n]*+")
_SEPARATORS = {"br": "\n", "td": " ", "th": " "}
_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.I)


def plain_text(text: str) -> str:
    if "<" in text:
        if text[:500].lstrip("\ufeff \t\r\n").startswith("<") and _PAGE.search(text):
            return _main_text(text)
        stripped = _TAG.sub(_separator, _HIDDEN.sub(" ", text))
        if stripped != text:
            text = _BLANK_LINES.sub("\n\n", stripped).strip()
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


@cache
def _trafilatura() -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # Of proxies, though nothing is fetched.
        return import_module("trafilatura")


def _main_text(page: str) -> str:
    lines = (_trafilatura().extract(page, include_comments=False) or "").splitlines()
    return "\n\n".join(filter(None, lines))


def _separator(tag: re.Match[str]) -> str:
    return "\n\n" if _IS_BLOCK.fullmatch(tag[1]) else _SEPARATORS.get(tag[1].lower(), "")


def page_title(page: str) -> str:
    found = _TITLE.search(page)
    return " ".join(html.unescape(found[1]).split()) if found else ""

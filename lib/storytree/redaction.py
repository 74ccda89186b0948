"""Keeps passwords and tokens in URIs out of the tables, the messages and the logs."""

import re

PASSWORD_IN_URI = r"(?i)(\b[a-z][a-z0-9+.-]{1,15}://)[^\s/:@]*:[^\s@]*@"  # Java reads it too.
_PASSWORD = re.compile(PASSWORD_IN_URI)
_WEB_USER = re.compile(r"(\b(?:https?|s3[an]?|s?ftp)://)[^\s/@]+@", re.I)
_PARAMETER = re.compile(r"((?:[?&;]|%3F)[\w.-]+(?:=|%3D))[^\s&;\"']+", re.I)


def redact(text: str) -> str:
    if ":/" not in text:
        return text
    text = _WEB_USER.sub(r"\1***@", _PASSWORD.sub(r"\1***@", text))
    return _PARAMETER.sub(r"\1***", text)

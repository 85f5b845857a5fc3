"""Streams' addresses, which may hold a password."""

import re

_ADDRESS_START = re.compile(
    r"""(?P<scheme> \s* [\w+.-]{2,} : [/\\]+ )
    | (?! [A-Za-z]:[/\\] | [/\\.~] ) (?= [^@\s]*:.*@ | [\w.-]+:\d+[/\\] | \d+(\.\d+){3}[/\\] | .*[?&/\\]\w+= )""",
    re.VERBOSE | re.DOTALL,
)


def is_url(source: str) -> bool:
    return re.match(r"\s*[\w+.-]{2,}://", source) is not None


def redact(source: str) -> str:
    """A URL cut down to its scheme, host and port, as cameras also take passwords in the path and the query.

    So is one that lacks its scheme or a slash. Anything else is returned as it is.
    """
    if not (start := _ADDRESS_START.match(source)):
        return source
    scheme, rest = start["scheme"] or "", source[start.end() :]
    before, _, after = rest.rpartition("@")
    if re.match(r"[^/?]*[/?]", before):  # no telling if the password has a / in it, or is in the path with this @
        return f"{scheme}..."
    return scheme + re.split(r"[/\\?#;&]", after)[0]

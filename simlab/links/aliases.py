"""A link may hold a secret, so it is swapped for an alias as soon as it is seen.

The alias is a file name, and is all that messages, plans and stored runs show.
"""

import hashlib
import re

from simlab.errors import SimlabError
from simlab.notices import notice_once

#: Where a run keeps what its links gave.
FOLDER = "links"
_ALIAS = re.compile(r"link-[a-z0-9.-]*-[0-9a-f]{10}\.csv")
_HOST = re.compile(r"https?://(?:[^/?#]*@)?([a-z0-9.-]{0,60})")
_GOOGLE_PAGE = re.compile(
    r"(https?://docs\.google\.com/spreadsheets)(?:/u/\d+)?(/d/(e/)?[\w-]+)"
    r"(?:/(?:edit|view|htmlview|preview|pubhtml)?)?(?:[?#].*)?"
)
#: In a list of values, a link ends before the next link or file.
_LINK_IN_A_LIST = re.compile(
    r"https?://.+?(?=,\s*https?://|,[^,=&]+\.(?:csv|tsv|txt|xlsx)\b|$)", re.IGNORECASE
)
#: By alias.
_links: dict[str, str] = {}


def is_link(text: str) -> bool:
    return text.strip().lower().startswith(("http://", "https://"))


def is_alias(path: object) -> bool:
    return bool(_ALIAS.fullmatch(str(path)))


def aliased(text: str) -> str:
    """The alias of a link. Other text stays as it is."""
    if not is_link(text):
        return text
    link = _export_link(text.strip())
    host = _HOST.sub(r"\1 ", link.lower(), count=1).partition(" ")[0]
    alias = f"link-{host}-{hashlib.sha256(ascii(link).encode()).hexdigest()[:10]}.csv"
    _links[alias] = link
    return alias


def aliases_in(values: str) -> str:
    """For values that commas part. A link may hold commas itself."""
    return _LINK_IN_A_LIST.sub(lambda link: aliased(link[0]), values)


def aliased_word(word: str) -> str:
    """For a word of a command: a setting such as `components.deck=LINK`."""
    is_setting = re.match(r"(--[\w-]+=)?\s*components\.", word, re.IGNORECASE)
    return aliases_in(word) if is_setting else word


def _export_link(link: str) -> str:
    """The CSV behind the address of a Google sheet. Other links stay as they are."""
    if not (page := _GOOGLE_PAGE.fullmatch(link)):
        return link
    site, document, is_published = page.groups()
    export = site + document + ("/pub?output=csv" if is_published else "/export?format=csv")
    if tabs := re.findall(r"[?&#]gid=(\d+)", link):
        return f"{export}&gid={tabs[-1]}"
    notice_once(
        "The link to Google Sheets names no tab, so the first is read. For another, open that tab "
        "and copy the browser's address, which ends in gid=NUMBER."
    )
    return export


def link_of(alias: str) -> str:
    if alias not in _links:
        raise SimlabError(
            f"{alias} stands for a link, which runs do not store. Give the link again, or the "
            f"run's copy of the sheet: RUN/{FOLDER}/{alias}."
        )
    return _links[alias]

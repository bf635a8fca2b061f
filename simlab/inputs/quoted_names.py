"""Several names as the text of one setting or dial, whatever characters they hold."""

import ast
import json
from collections.abc import Sequence

from simlab.errors import SimlabError


def text_of(names: Sequence[str]) -> str:
    """One name stands for itself. Several are written as a list: `["Walk, slowly", "Run"]`."""
    if not names:
        return ""
    first = names[0]
    if len(names) == 1 and first and first == first.strip() and not _is_list(first):
        return first
    return json.dumps(list(names), ensure_ascii=False)


def names_in(text: str) -> list[str]:
    if not _is_list(text):
        return [text] if text else []
    try:
        names = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        names = None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise SimlabError(f'{text} is not a list of names. Write one as ["first", "second"].')
    return names


def _is_list(text: str) -> bool:
    return text.startswith("[") and text.endswith("]")

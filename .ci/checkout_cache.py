"""Makes the installed wheel and the checkout share compiled code, so that CI compiles a game once.

Numba keeps code apart by the path of its source. The cache folder is named after the sources
themselves, so a wheel that differs from the checkout still compiles its own.
"""

from pathlib import Path

from numba.core.caching import UserProvidedCacheLocator

import simlab

_INSTALLED = str(Path(simlab.__file__).parent)
_CHECKOUT = str(Path(__file__).parent.parent / "simlab")


class Locator(UserProvidedCacheLocator):
    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return super().get_suitable_cache_subpath(py_file.replace(_INSTALLED, _CHECKOUT))

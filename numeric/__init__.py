"""The fast layer: doubles, with batch axes first, broadcast as NumPy does.

Names load on first use, so that `beltrami.numeric.reference` starts without the compiler.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Evidence: claims and their checkers, the catalogue of quantities, and validation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Sort the documents of an index into the classes of a taxonomy."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

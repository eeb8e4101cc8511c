"""Words, concepts and documents: the knowledge base, text analysis and the index."""

import lazy_loader

# The public names are listed in __init__.pyi and imported on first use, so that commands start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""The default method: class names spread over concepts, then over documents, which then teach a model."""

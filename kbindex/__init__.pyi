from .corpus.document import Document as Document
from .errors import UserError as UserError

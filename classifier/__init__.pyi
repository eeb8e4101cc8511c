from .labels import Labels as Labels
from .predictions import Evidence as Evidence
from .predictions import Label as Label
from .predictions import Prediction as Prediction
from .taxonomy.classes import Class as Class
from .taxonomy.classes import Taxonomy as Taxonomy

from .catalogue import CATALOGUE as CATALOGUE
from .checking import check as check
from .claim import Verdict as Verdict
from .closed_forms import derive as derive
from .runner import Result as Result
from .validation.validate import Validation as Validation
from .validation.validate import validate as validate

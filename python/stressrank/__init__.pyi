from stressrank.api.model import Model as Model
from stressrank.api.model import load_model as load_model
from stressrank.api.parameters import Parameters as Parameters
from stressrank.api.ranking import rank as rank
from stressrank.api.result import Result as Result
from stressrank.api.result import StressResult as StressResult
from stressrank.errors import InputError as InputError

__version__: str

"""Every kind of step, in the order in which they are offered."""

from learnerapp.data.steps.aggregate import Aggregate
from learnerapp.data.steps.append import Append
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.columns import Drop, Rename, Retype
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.gaps import Blanks, FillDown
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.not_detected import NotDetected
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.pivot import Pivot
from learnerapp.data.steps.recode import Recode
from learnerapp.data.steps.rows import Exclude, Filter
from learnerapp.data.steps.transpose import Transpose

_KINDS: tuple[type[Step], ...] = (
    *(Formula, Blanks, FillDown, Recode, Numbers, NotDetected, Rename, Retype, Drop),
    *(Filter, Exclude),
    *(Join, Append, Aggregate, Pivot, Transpose),
)
STEPS = {kind.id: kind for kind in _KINDS}

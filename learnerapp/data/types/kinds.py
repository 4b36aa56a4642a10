"""What the types of column are called."""

from learnerapp.common.i18n import N_
from learnerapp.data.table import Kind

KIND_LABELS = {Kind.NUMBER: N_("Number"), Kind.CATEGORY: N_("Category"), Kind.DATE: N_("Date")}

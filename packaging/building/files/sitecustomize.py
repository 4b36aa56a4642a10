"""Run by the bundled Python as it starts: the installed folder may be read-only, and is never written to."""

import sys

sys.dont_write_bytecode = True

"""The endings of the files that can be opened, apart from the code that reads them, which the window loads late."""

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".tab")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".mat", ".sav", ".zsav", ".dta", ".arff", ".html", ".htm")
SESSION_SUFFIX = ".lsession"
MODEL_SUFFIX = ".lmodel"

"""The endings of Learner's files, apart from the code that reads them, which the window loads late."""

SESSION_SUFFIX = ".lsession"
MODEL_SUFFIX = ".lmodel"

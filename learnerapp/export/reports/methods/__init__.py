"""The Methods section: what was done, in a paper's past tense. It states facts of the session, and gives no advice."""

"""Makes tasks from real bugs: public data sets, and the history of a git repository."""

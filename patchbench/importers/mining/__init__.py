"""Makes tasks from the commits of a git repository that change code and tests together."""

from grading_fixtures import *  # noqa: F403

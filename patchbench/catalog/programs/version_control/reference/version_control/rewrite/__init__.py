"""Features that rebuild history."""

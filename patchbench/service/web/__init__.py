"""The page at /web, where a person plays an episode through the same routes as an agent."""

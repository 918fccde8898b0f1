"""What an agent is told of a planted bug: a user's report, with lines that reproduce it."""

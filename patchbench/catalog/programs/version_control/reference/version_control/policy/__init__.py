"""Rules for messages, file contents and branches."""

"""Writing a resolved document in other markup languages."""

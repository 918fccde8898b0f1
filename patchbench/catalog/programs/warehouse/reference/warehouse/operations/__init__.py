"""Doors, people and quality on the warehouse floor."""

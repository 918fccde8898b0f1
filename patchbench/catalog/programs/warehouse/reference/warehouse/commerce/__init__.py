"""Customers, prices and the money that they owe."""

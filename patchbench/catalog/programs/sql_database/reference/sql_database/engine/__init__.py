"""Binds syntax trees to the catalog and turns them into functions that produce rows.

A compiled expression takes an `env`: a tuple with the current row of each enclosing query,
outermost first. A compiled query takes the same tuple without a row of its own, `outer`.
"""

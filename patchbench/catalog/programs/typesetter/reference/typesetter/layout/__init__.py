"""From a resolved tree to lines and pages of fixed-width text."""

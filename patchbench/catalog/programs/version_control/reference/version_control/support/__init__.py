"""Building blocks that the workflow features share."""

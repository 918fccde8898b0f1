"""Ways to look into a resolved document: sections, passages, selectors, links and tables."""

"""Documents as sites, slides, columns, booklets and form letters."""

"""Makes tasks: from a tested project, from the catalog's programs, or from a data set."""

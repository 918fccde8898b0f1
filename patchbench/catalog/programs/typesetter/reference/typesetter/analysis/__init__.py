"""Measuring, checking, searching and comparing the words of documents."""

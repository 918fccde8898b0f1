"""Presenting and examining data."""

"""A small text template language with HTML escaping."""

from .lexer import TemplateError
from .renderer import render

__all__ = ["TemplateError", "render"]

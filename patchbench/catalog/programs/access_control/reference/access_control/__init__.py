"""Role-based access control with inheritance, timed grants and path rules."""

from .grants import Grants
from .patterns import matches
from .policy import AccessDenied, Policy
from .roles import Roles

__all__ = ["AccessDenied", "Grants", "Policy", "Roles", "matches"]

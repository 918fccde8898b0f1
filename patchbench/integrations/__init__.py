"""Adapters for TRL and Ray. Each needs the extra of its name."""

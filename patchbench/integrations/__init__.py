"""Adapters for TRL, Ray and mini-swe-agent. Each needs the extra of its name."""

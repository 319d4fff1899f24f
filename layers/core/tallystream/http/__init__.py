"""Declaring routes, serving them with Powertools' resolver, and describing them."""

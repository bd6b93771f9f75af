"""What every API route shares: keys, errors, limits, pages and JSON."""

"""In-memory AWS services, as strict as the real ones and only as wide as the product needs."""

"""Reading and writing files, and joining their gene IDs."""

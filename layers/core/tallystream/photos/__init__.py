"""Photos: uploaded in private, drawn again without their metadata, and only then published."""

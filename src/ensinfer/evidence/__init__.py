"""What is known of each pair before any label is seen: one layer a source, and their collection."""

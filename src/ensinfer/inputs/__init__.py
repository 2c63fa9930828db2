"""Users' files in, a checked `Dataset` and `Gold` out. Nothing else parses users' files."""

"""Where the project's own files are, and fingerprints of its source."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

# A wheel carries workflow/, config/, envs/ and resources/ inside the package; a checkout has them at its root.
PROJECT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = PROJECT / "resources"


@cache
def source_digest(*patterns: str) -> str:
    """A fingerprint of the package's files that match, so that work made by other code is made again."""
    digest = hashlib.blake2b(digest_size=8)
    for path in sorted({path for pattern in patterns for path in PACKAGE.glob(pattern)}):
        digest.update(path.read_bytes())
    return digest.hexdigest()

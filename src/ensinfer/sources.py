"""Where the project's own files are, and fingerprints of its source."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel carries workflow/, config/, envs/ and resources/ inside the package; a checkout has them at its root.
PROJECT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = PROJECT / "resources"


def digest(files: Iterable[Path]) -> str:
    """A fingerprint of the files' contents, so that work made by other code is made again."""
    found = hashlib.blake2b(digest_size=8)
    for path in sorted(files):
        found.update(path.read_bytes())
    return found.hexdigest()

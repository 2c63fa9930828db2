"""Where the project's own files are, and fingerprints of its source."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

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


def file_digest(path: Path) -> str:
    return hashlib.blake2b(path.read_bytes(), digest_size=8).hexdigest()


@cache
def imports_digest(module: str) -> str:
    """The same for a module and all the methods' and kernels' code that it imports, directly or not."""
    files, pending = set(), [module]
    while pending:
        file = pending.pop().removeprefix("ensinfer.").replace(".", "/") + ".py"
        if file not in files:
            files.add(file)
            pending += re.findall(
                r"from (ensinfer\.(?:methods\.\w+|kernels\.\w+|numerics)) import", (PACKAGE / file).read_text("utf-8")
            )
    return source_digest(*files)

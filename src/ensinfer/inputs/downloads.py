"""One file from the web, verified, with a message that names what went wrong."""

import time
from http import HTTPStatus
from pathlib import Path
from typing import Any

from ensinfer.errors import InputError

PAUSES = (1, 3)  # seconds before each further attempt
TIMEOUT = 60  # seconds of silence


def _stream(url: str, temporary: str, _: Any) -> None:
    import pooch

    # Pooch's temporary file is private, and keeps its mode when it is renamed. A new one follows the user's umask.
    Path(temporary).unlink()
    pooch.HTTPDownloader(timeout=TIMEOUT)(url, temporary, None)


def download(url: str, sha256: str, path: Path) -> Path:
    """The file appears whole and verified, or not at all. Faults that may pass are tried again."""
    import pooch
    import requests

    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            pooch.retrieve(url, sha256, path.name, path.parent, downloader=_stream)
            return path
        except requests.HTTPError as error:
            response: Any = error.response
            status = response.status_code
            cause = f"the server answered {status} {response.reason}"
            if status < HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.TOO_MANY_REQUESTS:
                break
        except requests.RequestException as error:
            cause = f"the connection failed ({type(error).__name__}), as it does when this machine is offline"
        except ValueError:
            cause = "what arrived has the wrong checksum (sha256), and was discarded"
        except OSError as error:
            raise InputError(
                f"{path}: cannot be saved ({error.strerror or error}). Point ENSINFER_DATA to a folder that can hold it"
            ) from None
    raise InputError(
        f"{path.name}: could not be downloaded from {url}: {cause}. "
        f"If you have a copy, put it at {path}, or point ENSINFER_DATA to a folder that holds it"
    )

"""One command in one container, with no network and one mounted folder. Nothing else knows Docker or Apptainer."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ensinfer.engines.processes import run_program
from ensinfer.engines.settings import OWN_IMAGE
from ensinfer.errors import MethodError

MOUNT = "/usr/working_dir"
# Runs its arguments, then gives what root wrote to the folder's owner, whatever id the runtime maps that user to.
AS_ROOT = f'HOME=/root "$@"; status=$?; chown -hR --reference={MOUNT} {MOUNT}; exit $status'
# Apptainer's image is read-only, and a home folder mounted over /root would hide what the image keeps there.
# Its `fakeroot` command, which we do not need, is linked to a newer C library than old images have.
APPTAINER_ROOT = ("--fakeroot", "--ignore-fakeroot-command", "--no-home", "--writable-tmpfs")


@dataclass(frozen=True)
class Runtime:
    engine: str
    cpus: int
    memory_mb: int | None  # None for no limit
    limits: bool = True
    scratch: Path | None = None  # where working folders are made; None for the system's temporary folder

    def run(
        self, image: str, arguments: Sequence[str], folder: Path, directory: str = MOUNT, as_root: bool = False
    ) -> None:
        """As the calling user, unless the image works only for root."""
        if as_root:
            arguments = ["/bin/sh", "-c", AS_ROOT, "sh", *arguments]
        start = self._apptainer if self.engine == "apptainer" else self._docker
        start(image, arguments, folder.absolute(), directory, as_root)

    def _docker(self, image: str, arguments: Sequence[str], folder: Path, directory: str, as_root: bool) -> None:
        import docker
        from docker.errors import DockerException, ImageNotFound

        limits: dict[str, int | str] = {"nano_cpus": self.cpus * 10**9}
        if self.memory_mb:
            limits |= {"mem_limit": f"{self.memory_mb}m", "memswap_limit": f"{self.memory_mb}m"}
        try:
            client = docker.from_env()
        except DockerException as error:
            raise MethodError(f"Docker does not answer. Start it, or use `engine: native` ({error})") from None
        container = None
        try:
            container = client.containers.create(
                image,
                entrypoint=list(arguments),
                working_dir=directory,
                user="0:0" if as_root else f"{os.getuid()}:{os.getgid()}",
                environment={"HOME": "/root" if as_root else "/tmp"},
                network_mode="none",
                mounts=[docker.types.Mount(MOUNT, str(folder), type="bind")],
                **limits if self.limits else {},
            )
            container.start()
            for output in container.logs(stream=True, follow=True):
                sys.stderr.buffer.write(output)
                sys.stderr.flush()
            status = container.wait()["StatusCode"]
        except ImageNotFound:
            remedy = f"build -f containers/Dockerfile -t {image} ." if image == OWN_IMAGE else f"pull {image}"
            raise MethodError(f"Docker has no image {image}. Get it with: docker {remedy}") from None
        except (DockerException, OSError) as error:
            raise MethodError(f"Docker could not run {image}: {error}") from None
        finally:
            if container is not None:
                container.remove(force=True)
            client.close()
        if status:
            cause = (
                f", as when it needs more than its {self.memory_mb} MB (set memory_mb)"
                if status == 137 and self.memory_mb
                else ""
            )
            raise MethodError(f"the container {image} ended with status {status}{cause}")

    def _apptainer(self, image: str, arguments: Sequence[str], folder: Path, directory: str, as_root: bool) -> None:
        if image == OWN_IMAGE:
            image = f"docker-daemon://{image}"  # it is in no registry
        elif image.endswith(".sif"):
            image = str(Path(image).absolute())
        elif "://" not in image:
            image = f"docker://{image}"
        # Slurm has already confined the job.
        limited = self.limits and "SLURM_JOB_ID" not in os.environ
        command = [
            *("apptainer", "exec", "--containall", "--net", "--network", "none"),
            *(APPTAINER_ROOT if as_root else ()),
            *(("--cpus", str(self.cpus)) if limited else ()),
            *(("--memory", f"{self.memory_mb}M") if limited and self.memory_mb else ()),
            *("--bind", f".:{MOUNT}", "--pwd", directory, image, *arguments),  # by `.`, as a path may hold `:` or `,`
        ]
        run_program(command, folder, "Install Apptainer or load its module, or use `engine: native`")

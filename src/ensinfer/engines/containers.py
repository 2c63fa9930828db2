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


@dataclass(frozen=True)
class Runtime:
    engine: str
    cpus: int
    memory_mb: int
    limits: bool = True

    def run(self, image: str, arguments: Sequence[str], folder: Path, directory: str = MOUNT) -> None:
        (self._apptainer if self.engine == "apptainer" else self._docker)(
            image, arguments, folder.absolute(), directory
        )

    def _docker(self, image: str, arguments: Sequence[str], folder: Path, directory: str) -> None:
        import docker
        from docker.errors import DockerException, ImageNotFound

        limits = {
            "nano_cpus": self.cpus * 10**9,
            "mem_limit": f"{self.memory_mb}m",
            "memswap_limit": f"{self.memory_mb}m",
        }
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
                user=f"{os.getuid()}:{os.getgid()}",
                environment={"HOME": "/tmp"},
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
            cause = f", as when it needs more than its {self.memory_mb} MB (set memory_mb)" if status == 137 else ""
            raise MethodError(f"the container {image} ended with status {status}{cause}")

    def _apptainer(self, image: str, arguments: Sequence[str], folder: Path, directory: str) -> None:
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
            *(("--cpus", str(self.cpus), "--memory", f"{self.memory_mb}M") if limited else ()),
            *("--bind", f".:{MOUNT}", "--pwd", directory, image, *arguments),  # by `.`, as a path may hold `:` or `,`
        ]
        run_program(command, folder, "Install Apptainer or load its module, or use `engine: native`")

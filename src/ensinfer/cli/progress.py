"""What a run shows in place of Snakemake's job blocks: its progress, and the cause if it fails."""

import re
import sys
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from ensinfer.console import duration, say
from ensinfer.jobs.costs import LEVEL2, Forecast
from ensinfer.layout import WORK

STEPS = re.compile(r"(\d+) of (\d+) steps")
FAILED_LOG = re.compile(r"^Error in (?:rule|group).*?^\s+log: (\S+)", re.MULTILINE | re.DOTALL)
SECONDS_BETWEEN_LINES = 30  # where the output is a file, and a line cannot be redrawn
FORECAST_WEIGHT = 0.2  # the forecast counts as this share of the run having gone at its pace


class Progress:
    def __init__(self, forecasts: Mapping[Path, Forecast]) -> None:
        """By each data set's results folder."""
        self.forecasts = forecasts
        self.expected = sum(forecast.seconds for forecast in forecasts.values())
        self.start = self.last_advance = self.last_line = time.time()
        self.steps = (0, 0)
        self.level2_start = 0
        self.done = 0.0
        self.redraws = sys.stderr.isatty()

    def read(self, line: str) -> None:
        """One line of Snakemake's output."""
        if found := STEPS.match(line):
            self.steps = int(found[1]), int(found[2])
        elif line.startswith("Warning: "):
            self.clear()
            say(line.rstrip())

    def _is_new(self, path: Path) -> bool:
        try:
            return path.stat().st_mtime >= self.start
        except FileNotFoundError:
            return False

    def _work(self) -> tuple[float, float]:
        """The shares of the forecast's work that this run has done, and that are left. A resumed run skips the rest."""
        done = left = total = 0.0
        for folder, forecast in self.forecasts.items():
            if is_collected := self._is_new(folder / WORK / "evidence.npz"):
                self.level2_start = self.level2_start or self.steps[0]
            for name, cost in forecast.parts.items():
                if name == LEVEL2:
                    part = (
                        is_collected * (self.steps[0] - self.level2_start) / max(self.steps[1] - self.level2_start, 1)
                    )
                else:
                    part = self._is_new(folder / WORK / "scores" / f"{name}.npz")
                total += cost.seconds
                done += cost.seconds * part
                left += cost.seconds * (1 - part) * (name == LEVEL2 or not is_collected)
        return done / total, left / total

    def _seconds_left(self, now: float) -> float:
        done, left = self._work()
        if done != self.done:
            self.done, self.last_advance = done, now
        weight = FORECAST_WEIGHT * self.expected
        pace = (self.last_advance - self.start + weight) / (done * self.expected + weight)
        seconds = left * self.expected * pace
        return max(seconds - (now - self.last_advance), seconds / 10)

    def show(self) -> None:
        now = time.time()
        steps = "Step {} of {}".format(*self.steps) if self.steps[1] else "Starting"
        line = f"{steps}: {duration(now - self.start)} so far, about {duration(self._seconds_left(now))} left"
        if self.redraws:
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
        elif now - self.last_line >= SECONDS_BETWEEN_LINES:
            self.last_line = now
            say(line)

    def clear(self) -> None:
        if self.redraws:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def causes_of_failure(output: Path, folder: Path) -> Iterable[str]:
    """From Snakemake's output, each failed job's last word and its log."""
    text = output.read_text(encoding="utf-8", errors="replace")
    logs = [folder / name for name in dict.fromkeys(FAILED_LOG.findall(text))]
    for log in logs:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines() if log.exists() else []
        errors = [line.removeprefix("Error: ") for line in lines if re.match(r"\w*(Error|Exception)\b", line)]
        cause = (
            errors[-1].partition(". Its log is")[0] if errors else "it ended without a message, as when memory runs out"
        )
        yield f"Error: {cause}\nThe log of that step is {log}"
    if not logs:
        yield "\n".join(text.splitlines()[-8:])
    yield f"All of Snakemake's output is in {output}. Repeat the command to resume."

"""The `ensinfer` command. Heavy libraries load inside the commands, so that help appears at once."""


def main() -> None:
    from ensinfer.cli.app import app
    from ensinfer.console import run_guarded

    run_guarded(app)

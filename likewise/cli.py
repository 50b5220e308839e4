"""The `likewise` command. A subcommand is imported only when it is called, so that each starts fast."""

import os
from importlib import import_module
from typing import Any, NamedTuple

import click

from annotation.errors import Refusal


class Entry(NamedTuple):
    module: str
    summary: str
    database: bool = True


COMMANDS = {
    "demo": Entry("demo", "Serve a generated study that already has results."),
    "serve": Entry("serve", "Run the web server, the reconciler and the workers."),
    "create": Entry("create", "Create a study from a study file, or add to it."),
    "export": Entry("export", "Write a study's scored dataset."),
    "import": Entry("import_", "Take in judgments gathered elsewhere."),
    "score": Entry("score", "Score a file of rankings.", database=False),
    "consensus": Entry("consensus", "Find the consensus in a file of labels.", database=False),
    "evaluate": Entry("evaluate", "Cross-validate DFAT and its baselines on a study."),
    "predict": Entry("predict", "Predict scores and attributes for new files."),
    "fetch-pose": Entry("fetch_pose", "Download the pose model for outfit features.", database=False),
    "extract": Entry("extract", "Propose instances from video."),
    "simulate": Entry("simulate", "Add simulated raters to a trial study."),
    "account": Entry("account", "Print a link to sign in or to reset a password."),
    "backup": Entry("backup", "Write all studies and their media to one file."),
    "restore": Entry("restore", "Fill an empty installation from a backup."),
    "web": Entry("web", "Run only the web server."),
    "worker": Entry("worker", "Run only a Celery worker."),
    "scheduler": Entry("scheduler", "Run only the reconciler."),
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        entry = COMMANDS.get(cmd_name)
        if entry is None:
            return None
        if entry.database:
            import_module("likewise.startup").load_django()
        command: click.Command = import_module(f"likewise.commands.{entry.module}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        # Asking for help must not leave a data folder behind.
        if name and COMMANDS[name].database and not set(rest) & set(ctx.help_option_names):
            import_module("likewise.startup").prepare_database()
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{os.fsdecode(error.filename)}: {error.strerror}.") from error
        except import_module("django.db").OperationalError as error:
            raise click.ClickException(f"The database failed: {error}") from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="likewise")
def main() -> None:
    """Perception studies by k-wise ranking.

    Studies are kept in the folder that LIKEWISE_DATA names (default: ./likewise-data).
    """

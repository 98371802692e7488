"""A command that does its main work without the name of a subcommand."""

from typing import Any

from typer.core import TyperGroup


class WithDefault(TyperGroup):
    """`translate FILE` stands for `translate run FILE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args[:1] != ["--help"] and not (args and args[0] in self.commands):
            args = ["run", *args]
        return super().parse_args(ctx, args)

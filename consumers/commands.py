"""A command that does its main work without the name of a subcommand."""

from typing import Any

from typer.core import TyperGroup


class WithDefault(TyperGroup):
    """`translate FILE` stands for `translate run FILE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        others = (f"{ctx.info_name} {name}: {one.help}" for name, one in self.commands.items() if name != "run")
        self.commands["run"].epilog = "\n\n".join(others)
        if not (args and args[0] in self.commands):
            args = ["run", *args]
        return super().parse_args(ctx, args)

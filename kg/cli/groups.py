"""A command that does its main work without the name of a subcommand."""

from typing import Any

from typer.core import TyperGroup


class WithDefault(TyperGroup):
    """The first subcommand is the default: `translate FILE` stands for `translate run FILE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        default, *others = self.commands
        helps = (f"{ctx.info_name} {name}: {self.commands[name].help}" for name in others)
        self.commands[default].epilog = "\n\n".join(helps)
        if not (args and args[0] in self.commands):
            args = [default, *args]
        return super().parse_args(ctx, args)

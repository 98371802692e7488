"""A smallest part of some formulas from which something still follows."""

from collections.abc import Callable, Sequence

from kg.reasoning.formulas import Formula


def minimal(formulas: Sequence[Formula], suffice: Callable[[list[Formula]], bool]) -> list[Formula]:
    """No formula of the result can be left out. Earlier ones are preferred, and the order is kept.

    All of them together must suffice. This is Junker's QuickXplain, which halves, and so asks few questions.
    """

    def needed(kept: list[Formula], candidates: list[Formula], ask: bool) -> list[Formula]:
        if ask and suffice(kept):
            return []
        if len(candidates) < 2:
            return candidates
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        second = needed(kept + first, second, True)
        return needed(kept + second, first, bool(second)) + second

    return needed([], list(formulas), True)

"""Claims as the journal's rows hold them."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from kg.model.proposal import Claim, Kind

COLUMNS = ", ".join(field.name for field in fields(Claim))


def values_of(claim: Claim) -> list[Any]:
    return list(vars(claim).values())


def claim_from(values: Sequence[Any]) -> Claim:
    return Claim(Kind(values[0]), *values[1:])


def renamed(claim: Claim, old: str, new: str) -> Claim:
    subject, target = (new if end == old else end for end in (claim.subject, claim.object))
    return replace(claim, subject=subject, object=target)

"""Xrefs: how one is written for an IRI, and whether one stands for it."""

import re

from kg.model.prefixes import Prefixes
from kg.model.vocabulary import local_name


def xref_for(iri: str, prefixes: Prefixes) -> str:
    curie = prefixes.shorten(iri)
    return iri if curie.startswith(":") else curie


def ending_of(reference: str) -> str:
    """What an IRI shares with each CURIE and xref for it."""
    return local_name(reference).rpartition("_")[2].lower()


def refers_to(reference: str, iri: str, prefixes: Prefixes) -> bool:
    """An xref's prefix is seldom declared, so MESH:D1 also counts for `…/mesh/D1`, and EFO:1 for `…/EFO_1`."""
    if iri in (reference, prefixes.expand(reference)):
        return True
    prefix, _, local = reference.partition(":")
    prefix, ending = prefix.lower(), local_name(iri)
    if ending == local:
        return prefix in re.split(r"[/#:.]", iri.removesuffix(local).lower())
    return ending.lower() == f"{prefix}_{local.lower()}"

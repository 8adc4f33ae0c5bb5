"""Where an input came from, for the record of a run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """``role`` says what it was read as (study, labels, groups…); ``url`` marks a download."""

    role: str
    name: str
    sha256: str
    url: str = ""

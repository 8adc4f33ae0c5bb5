"""The command that gives a result again, whichever front made it."""

from __future__ import annotations

import re
import shlex
from dataclasses import asdict
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from gedinet.base.phrases import and_listed
from gedinet.base.settings import PRESETS, Settings
from gedinet.base.wording import option
from gedinet.data.source import SAMPLES_IN_MEMORY, Source, as_typed
from gedinet.formats.packaged import PACKAGED, PACKAGED_GROUPS
from gedinet.network.settings import JoinOptions
from gedinet.relations.settings import AssociationSettings

if TYPE_CHECKING:
    from gedinet.runs.result import Result

_STUDY, _GROUPS = "STUDY.csv", "GROUPS.csv"
_FOLDER = "FOLDER"  # stands for each absolute path that alone tells files of one name apart
_IN_MEMORY = {_STUDY: "study", _GROUPS: "groups", SAMPLES_IN_MEMORY: "table of samples"}


def how_to_repeat(result: Result) -> str:
    if result.modeling is not None and not result.model.storable:
        return "The classifier was the analyst's own, so no command repeats the analysis."
    words = _command(result)
    unsaved = [f"the {what} as {name}" for name, what in _IN_MEMORY.items() if name in words]
    first = f", save {and_listed(unsaved)}, as no file held them, and run" if unsaved else ""
    return f"To repeat the analysis{first}: {' '.join(words)}"


def _command(result: Result) -> list[str]:
    asked, study, groups = result.asked, result.grouped.study, result.grouped.groups
    studies = _named(study.sources, "study") or [_STUDY]
    settings = asked.get("settings") or asdict(result.settings)
    files = _named(groups.sources, "groups")
    if not files or (groups.predicted.any() and not settings.get("widen_to")):
        files = [_GROUPS]
    if PACKAGED in groups.origins:
        files = [PACKAGED if name == PACKAGED_GROUPS.name else name for name in files]
    inputs = {source["name"] for source in asked.get("inputs", ())}

    words = ["gedinet", asked.get("command", "run")]
    words += [_quoted(f"./{name}" if name.startswith("-") else name) for name in studies]
    words += [option("together")] * bool(study.has_samples and result.grouped.sampled.design.cohort)
    for name in files * (files != [PACKAGED]):
        words += [option("groups"), _quoted(name)]
    hgnc = dict(zip(["hgnc"], _named(groups.sources, "hgnc"), strict=False))
    chosen = hgnc | asked.get("reading", {}) | _changed(settings, asked.get("preset"))
    for name, value in chosen.items():
        if isinstance(value, bool):
            words.append(option(name if value else f"no_{name}"))
        else:
            words += [option(name), _quoted(_shortened(str(value), inputs, studies))]
    return [*words, option("out"), "results"]


def _named(sources: tuple[Source, ...], role: str) -> list[str]:
    own = [source for source in sources if source.role == role]
    # Ports of earlier releases hold only a file's name.
    own = [source for source in own if source.given] or own
    copies: dict[tuple[str, str], list[str]] = {}
    for source in dict.fromkeys(own):
        copies.setdefault((source.given or source.name, source.name), []).append(source.sha256)
    names = (
        f"{_FOLDER}{number + 1}/{name}" if len(files) > 1 else name
        for (name, _), files in copies.items()
        for number in range(len(files))
    )
    return list(dict.fromkeys(names))


def _changed(settings: dict[str, Any], preset: str | None) -> dict[str, Any]:
    """What differs from the preset, and what the command would otherwise infer from that."""
    preset = preset if preset in PRESETS else "default"
    own = asdict(Settings.preset(preset))
    usual = own | asdict(AssociationSettings()) | asdict(JoinOptions())
    changed = {name: value for name, value in settings.items() if value != usual.get(name)}
    inferred = asdict(Settings.preset(preset, **{k: changed[k] for k in changed.keys() & own}))
    changed |= {k: value for k, value in settings.items() if value != inferred.get(k, value)}
    return changed if preset == "default" else {"preset": preset} | changed


def _shortened(value: str, inputs: set[str], studies: list[str]) -> str:
    path = PureWindowsPath(value)  # which knows both kinds of slash
    if not inputs & {path.name, path.name.rpartition("#")[0]}:
        return value
    # A sheet of labels often lies in the folder of counts.
    return f"{path.parent.name}/{path.name}" if path.parent.name in studies else as_typed(value)


def _quoted(word: str) -> str:
    """Double quotes where they are enough, as Windows' command prompt knows no others."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or re.search(r'[$`"!\\]', word) else f'"{word}"'

"""The final model: scoring new samples, and its bytes. What a score means is its readout's."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gedinet.base.archive import pack, unpacked
from gedinet.base.errors import InputError, listed
from gedinet.data.study import as_expression
from gedinet.design.subjects import find_subjects
from gedinet.forest.stored import Forest
from gedinet.gsm.calls import MIN_TO_SET, TwoClassReadout
from gedinet.gsm.cohort import (
    MIN_SAMPLES_TO_ALIGN,
    Cohort,
    OtherScaleError,
    Profile,
    Ranks,
    as_logged,
    as_ranked,
)
from gedinet.gsm.learners import STORABLE, Classifier, Fitted
from gedinet.gsm.outcome_scores import OutcomeReadout
from gedinet.gsm.prediction import MISSING, STAND_IN, USED, Prediction
from gedinet.gsm.provenance import SET_THRESHOLD, Digests, Provenance
from gedinet.gsm.signature import Signature
from gedinet.prepare.normalisation import Normaliser

FORMAT = 3
MAX_MISSING_SHARE = 0.25
MIN_STRENGTH = 0.5
READOUTS = {"two_classes": TwoClassReadout, "other": OutcomeReadout}

_RANKS = "ranks"


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A classifier on the genes of ``groups``.

    Attributes:
        features: its rows of the profile; a signature's reserves follow its own genes.
        reference: what brings a new sample to its scale.
        readout: what makes calls of its scores.
    """

    groups: tuple[str, ...]
    features: np.ndarray
    classifier: Classifier
    reference: Normaliser | Ranks
    profile: Profile
    readout: TwoClassReadout | OutcomeReadout
    provenance: Provenance = field(default_factory=Provenance)

    @property
    def positive_name(self) -> str:
        return self.readout.positive_name

    @property
    def negative_name(self) -> str:
        return self.readout.negative_name

    @property
    def genes(self) -> list[str]:
        return list(dict.fromkeys(self.profile.genes[self.features[: self._own]]))

    @property
    def storable(self) -> bool:
        return not isinstance(self.classifier, Fitted)

    @property
    def is_signature(self) -> bool:
        return isinstance(self.classifier, Signature)

    @property
    def is_ranked(self) -> bool:
        """It reads each gene's percentile within its sample, and so needs no common scale."""
        return isinstance(self.reference, Ranks)

    @property
    def level(self) -> str:
        return "percentile" if self.is_ranked else "log value"

    @property
    def rule(self) -> list[str]:
        """A signature's steps, for use without GediNET; empty for another classifier."""
        if not isinstance(self.classifier, Signature) or not self.genes:
            return []
        ranked = len(self.reference.genes) if isinstance(self.reference, Ranks) else 0
        return self.readout.rule(self.classifier, ranked)

    @property
    def _own(self) -> int:
        return (
            self.classifier.size if isinstance(self.classifier, Signature) else len(self.features)
        )

    def predict(self, cohort: Any, classes: Any = None, *, align: bool = False) -> Any:
        """Score and call new samples, each on its own, matching genes by name.

        ``cohort`` is what `read_expression` gives or takes. ``classes`` holds each sample's label,
        or 1, 0 or -1 (unknown); a trait's values; or for survival the times and the events.
        Values that the model cannot read are refused, unless ``align``
        matches each gene's mean and spread to those in training.
        """
        cohort = as_expression(cohort)
        try:
            scored = self.score(cohort, align=align)
        except OtherScaleError:
            # Aligning would move a class's calls, but a risk or trait score is only ever relative.
            if self.readout.has_classes or len(cohort.samples) < MIN_SAMPLES_TO_ALIGN:
                raise
            scored = self.score(cohort, align=True)
        found = self.readout.read(scored, self.classifier, classes)
        if not found.is_tested:
            return found
        codes, _ = find_subjects(cohort, found.is_high, cohort.reading.get("subject_column", ""))
        count = codes.max() + 1
        note = f"The {len(codes):,} samples come from {count:,} subjects; intervals count those."
        return replace(found, subjects=codes, notes=found.notes + (note,) * int(count < len(codes)))

    def with_threshold(self, cohort: Any, classes: Any) -> Model:
        """The same signature, with its threshold set on a laboratory's samples of known class."""
        if not isinstance(self.readout, TwoClassReadout):
            raise InputError("Only a model of two classes has a threshold to set.")
        if not self.is_signature:
            raise InputError("Only a signature's threshold can be set; use the default ‹learner›.")
        cohort = as_expression(cohort)
        calls = self.predict(cohort, classes)
        readout, cases = self.readout.set_on(calls), calls.classes == 1
        used = (calls.classes == 0) | (cases & (cases.sum() >= MIN_TO_SET))
        earlier = [one for one in self.provenance.digests if one.role != SET_THRESHOLD]
        digests = (*earlier, Digests.of(cohort, SET_THRESHOLD, used))
        return replace(self, readout=readout, provenance=replace(self.provenance, digests=digests))

    def score(self, cohort: Any, *, align: bool = False) -> Prediction:
        """`predict`, short of what the scores mean."""
        if not self.genes:
            raise InputError("This model has no genes, as its study gave it none to use.")
        cohort, reference = as_expression(cohort), self.reference
        named = Cohort(cohort, (reference if isinstance(reference, Ranks) else self.profile).genes)
        self._require_genes(named)
        if isinstance(reference, Ranks):
            levels, notes = as_ranked(named, self.features, self.profile, reference, align=align)
        else:
            levels, notes = as_logged(named, self.features, self.profile, reference, align=align)
        used, score, locked_score = self._scores(levels)
        genes = self._gene_table(used.any(axis=1))
        seen, alerts = self.provenance.seen(cohort)
        alerts += self.provenance.alerts(cohort)
        missing = self._missing_notes(genes)
        # A signature replaces its missing genes, and only unaligned ranks can show another tissue.
        doubts = missing * (not self.is_signature) + notes * (self.is_ranked and not align)
        scored = Prediction(
            cohort=cohort.name,
            samples=cohort.samples,
            score=score,
            locked_score=locked_score,
            subjects=np.arange(len(cohort.samples)),
            seen=seen,
            genes=genes.reset_index(drop=True),
            levels=levels[genes.index],
            level=self.level,
            method="",
            notes=(*alerts, *missing, *notes),
            alerts=(*alerts, *doubts),
        )
        return replace(scored, method=self._method(scored, align))

    def _scores(self, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The features × samples that were used, the scores, and the scores as locked."""
        classifier, measured = self.classifier, ~np.isnan(levels)
        if isinstance(classifier, Signature):
            own = np.where(np.arange(len(levels))[:, None] < self._own, levels, np.nan)
            testable = (~measured[: self._own]).mean() <= MAX_MISSING_SHARE
            locked = classifier.scores(own) if testable else None
            return classifier.used(levels), classifier.scores(levels), locked
        assert isinstance(self.reference, Normaliser)
        filled = np.where(measured, levels, self.reference.fill[self.features, None])
        kind = np.float32 if isinstance(classifier, Forest) else float
        probability = classifier.probability(filled.astype(kind))
        return measured, probability, probability

    def _method(self, scored: Prediction, align: bool) -> str:
        kind, study = "signature" if self.is_signature else "classifier", self.provenance.study
        sentences = [
            f"A GediNET {kind} of {len(self.genes):,} genes was fitted on {self.profile.samples:,} "
            f"samples{f' of {study}' * bool(study)}.",
            f"It could not be tested as locked on {scored.cohort}, which has {scored.own_genes}."
            if scored.locked_score is None
            else f"It was applied as locked to {scored.cohort}, which has {scored.own_genes}.",
        ]
        if stand_ins := scored.genes_that_are(STAND_IN):
            sentences.append(
                "For the figures with stand-ins, missing genes were replaced by the training "
                f"study's next best ({len(stand_ins):,}), which makes another signature."
            )
        reading = (
            "Each gene was first shifted and scaled to its mean and spread in training."
            if align
            else f"Each sample was scored on its own, from its genes' {self.level}s."
        )
        return " ".join([*sentences, reading])

    def _require_genes(self, cohort: Cohort) -> None:
        names = self.profile.genes[self.features]
        values = cohort.highest(names)
        measured = pd.DataFrame(~np.isnan(values), names)[: self._own].groupby(level=0).any()
        if isinstance(self.classifier, Signature):
            short = self.classifier.strength(values) < MIN_STRENGTH
            limit = "what is left, with stand-ins, separates the classes less than half as far"
        else:
            short = (~measured).mean().to_numpy() > MAX_MISSING_SHARE
            limit = f"at most {MAX_MISSING_SHARE:.0%} may be"
        missing = measured.index[~measured.any(axis=1)]
        if short.all() and len(missing):
            raise InputError(
                f"{len(missing):,} of the model's {len(measured):,} genes are missing "
                f"({listed(missing, 50)}), and {limit}; the new samples have "
                f"{listed(pd.unique(cohort.genes), 3)}."
            )
        if short.any():
            raise InputError(
                f"Too many of the model's genes are missing in {listed(cohort.samples[short])} "
                f"({limit}); leave those samples out."
            )

    def _gene_table(self, used: np.ndarray) -> pd.DataFrame:
        """Indexed by feature. A gene with several probes has the one that changed most."""
        own = np.arange(len(used)) < self._own
        trained = np.diff(self.profile.class_means[:, self.features], axis=0)[0]
        genes = pd.DataFrame(
            {
                "gene": self.profile.genes[self.features],
                "status": np.where(own, np.where(used, USED, MISSING), STAND_IN),
                "training_change": trained,
            }
        )[own | used]
        genes = genes.iloc[np.lexsort((-np.abs(trained[own | used]), ~used[own | used]))]
        return genes.drop_duplicates("gene").sort_index()

    def _missing_notes(self, genes: pd.DataFrame) -> list[str]:
        missing, others = (genes["gene"][genes["status"] == one] for one in (MISSING, STAND_IN))
        if missing.empty:
            return []
        remedy = "were given their training means"
        if self.is_signature:
            remedy = "gave way to the next best" if len(others) else "were left out"
        lacks = f"{len(missing):,} of the model's {len(self.genes):,} genes are missing"
        return [f"{lacks} and {remedy}: {', '.join(missing)}."]

    def to_bytes(self) -> bytes:
        reference, profile = self.reference, self.profile
        arrays = {f"classifier_{name}": array for name, array in self.classifier.arrays().items()}
        arrays |= {
            "features": self.features,
            "class_means": profile.class_means,
            "spreads": profile.spreads,
        }
        header: dict[str, Any] = {
            "groups": self.groups,
            "classifier": next(k for k, kind in STORABLE.items() if type(self.classifier) is kind),
            "outcome": next(k for k, kind in READOUTS.items() if type(self.readout) is kind),
            "readout": asdict(self.readout),
            **self.provenance.header(),
            "samples": profile.samples,
            "genes": profile.genes.tolist(),
            "probes": profile.probes.tolist(),
        }
        if isinstance(reference, Ranks):
            arrays |= {"typical": reference.typical, "share": np.array(reference.positive_share)}
            header |= {"scale": _RANKS, "ranked_genes": reference.genes.tolist()}
        else:
            arrays |= reference.arrays()
            header["scale"] = reference.scale
            # The mean of a feature that was hardly measured can be one sample's own value.
            for name in ("fill", "class_means", "spreads"):
                arrays[name] = np.where(reference.usable, arrays[name], 0)
        return pack("model", FORMAT, header, arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Model:
        with unpacked(data, "model", FORMAT) as (header, arrays):
            if "tmm" in header:  # where format 1 kept it
                arrays["tmm"] = np.array(header["tmm"], float)
            if not all(np.isfinite(array).all() for array in arrays.values()):
                raise ValueError("it holds numbers that are not finite")
            genes, count = _texts(header["genes"]), len(header["genes"])
            features = np.arange(count)[arrays["features"].reshape(-1)]
            prefix = "classifier_"
            own = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            readout: Any
            if "classes" in header:  # as formats 1 and 2 had them
                negative, positive = map(str, header["classes"])
                readout = TwoClassReadout(positive, negative)
            else:
                readout = READOUTS[header["outcome"]](**header["readout"])
            return cls(
                groups=tuple(map(str, header["groups"])),
                features=features,
                classifier=STORABLE[header["classifier"]].from_arrays(own, len(features)),
                reference=_reference(header, arrays),
                profile=Profile(
                    genes,
                    _texts(header["probes"]).reshape(count),
                    arrays["class_means"].reshape(2, count),
                    arrays["spreads"].reshape(count),
                    max(int(header["samples"]), 1),
                ),
                readout=readout,
                provenance=Provenance.from_header(header),
            )


def _reference(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Normaliser | Ranks:
    if header["scale"] != _RANKS:
        return Normaliser.from_arrays(arrays, str(header["scale"]), len(header["genes"]))
    genes = _texts(header["ranked_genes"])
    whole = len(set(genes)) == len(genes) and set(genes) >= set(header["genes"])
    if not issubclass(STORABLE[header["classifier"]], Signature) or not whole:
        raise ValueError("its ranks do not fit its classifier")
    return Ranks(genes, arrays["typical"].reshape(len(genes)), float(arrays["share"].item()))


def _texts(items: list[Any]) -> np.ndarray:
    return np.array([*map(str, items)], object)

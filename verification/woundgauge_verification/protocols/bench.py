"""The device and the data, as every scenario sees them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pytest

from woundgauge import Client, WoundgaugeError
from woundgauge.errors import DeadlineError, UnauthenticatedError, UnavailableError
from woundgauge.photo import decode_photo
from woundgauge.v1.quantification_pb2 import QuantifyResponse
from woundgauge_verification.datasets import Case, Dataset, Label
from woundgauge_verification.datasets.check import find_faults, find_leaks
from woundgauge_verification.datasets.consensus import Rule
from woundgauge_verification.datasets.dataset import photo_size
from woundgauge_verification.metrics.skin_tone import UNKNOWN, skin_tone
from woundgauge_verification.protocols import scoring
from woundgauge_verification.protocols.scoring import CaseScore, Outcome

Given = TypeVar("Given")
Answer = TypeVar("Answer")
_THREADS = 2  # one photo is scored while the device assesses the next
_TONE_SIDE = 128


def answer(call: Callable[..., Answer], *args: Any, **fields: Any) -> Answer | WoundgaugeError:
    """The device's reply or its refusal. Not reaching it is neither, and raises."""
    try:
        return call(*args, **fields)
    except (UnavailableError, UnauthenticatedError, DeadlineError):
        raise
    except WoundgaugeError as refusal:
        return refusal.with_traceback(None)


class Bench:
    """The `bench` fixture."""

    def __init__(
        self,
        client: Client,
        datasets: Sequence[Dataset],
        split: str = "test",
        rule: Rule = "median",
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.client, self.split, self.rule, self.progress = client, split, rule, progress
        self.device = client.describe()
        self.surfaces = [surface.name for surface in self.device.surfaces]
        self.datasets = {dataset.name: dataset for dataset in datasets}
        self.faults = [fault for dataset in datasets for fault in find_faults(dataset, [split])]
        self.leaks = list(find_leaks(datasets, self.device.training_data, [split]))

    def dataset(self, name: str) -> Dataset:
        """Without it, the scenario is NOT RUN."""
        if name not in self.datasets:
            pytest.skip(f"The dataset {name} was not given.")
        return self.datasets[name]

    def cases(self, dataset: Dataset) -> list[Case]:
        """Those of the split that is being judged."""
        cases = (case for case in dataset.cases if case.split == self.split)
        return [case for case in cases if case.image and case.image.is_file()]

    def each(self, work: Callable[[Given], Answer], items: Sequence[Given]) -> list[Answer]:
        """In order, a few at a time."""
        pool, done = ThreadPoolExecutor(_THREADS), []
        try:
            for result in pool.map(work, items):
                done.append(result)
                self.progress(f"Photo {len(done)} of {len(items)}")
        finally:
            pool.shutdown(cancel_futures=True)
        return done

    @property
    def scores(self) -> list[CaseScore]:
        """Every case that has labels. The first use sends each of their photos, once."""
        if isinstance(self._survey, Exception):
            raise self._survey
        return self._survey

    @cached_property
    def _survey(self) -> list[CaseScore] | Exception:
        users: dict[tuple[Path, str], list[tuple[Dataset, Case]]] = defaultdict(list)
        for dataset in self.datasets.values():
            about = dataset.description
            for case in self.cases(dataset) if about.surfaces else ():
                assert case.image
                users[case.image, dataset.name if about.needs_outline else ""].append(
                    (dataset, case)
                )
        try:
            return [s for scores in self.each(self._score_photo, [*users.values()]) for s in scores]
        except Exception as error:  # kept, so that each scenario fails with it at once
            return error

    def _score_photo(self, users: list[tuple[Dataset, Case]]) -> list[CaseScore]:
        """`users` are the cases that share one photo."""
        labelled = list(self._references(users))
        if not labelled:
            return []
        dataset, case, reference = labelled[0]
        assert case.image
        photo, fields = case.image.read_bytes(), {}
        if dataset.description.needs_outline and reference:
            fields["outline"] = {"mask_png": scoring.encoded(scoring.bed_of(reference))}
        outcome = answer(
            self.client.quantify, photo, include_masks=True, include_probabilities=True, **fields
        )
        region = scoring.labelled_region(reference) if reference else np.zeros((1, 1), bool)
        tone = UNKNOWN if fields else skin_tone(decode_photo(photo, _TONE_SIDE).pixels, region)
        kept, share = _without_score_maps(outcome), float(region.mean())
        return [
            CaseScore(d, c, kept, tone, share, scoring.score_surfaces(d, r, outcome, self.surfaces))
            for d, c, r in labelled
        ]

    def _references(
        self, users: Iterable[tuple[Dataset, Case]]
    ) -> Iterator[tuple[Dataset, Case, dict[str, Label]]]:
        """A case that cannot be read is among `faults`, which withhold every accuracy verdict."""
        for dataset, case in users:
            assert case.image
            try:
                size, reference = photo_size(case.image), dataset.reference(case, self.rule)
            except WoundgaugeError:
                continue
            if all(label.size == size for label in reference.values()):
                yield dataset, case, reference


def _without_score_maps(outcome: Outcome) -> Outcome:
    if isinstance(outcome, WoundgaugeError):
        return outcome
    copy = QuantifyResponse()
    copy.CopyFrom(outcome)
    for surface in (copy.wound, *copy.surfaces):
        surface.ClearField("probability_png")
    return QuantifyResponse.FromString(copy.SerializeToString())  # clearing frees no memory

"""Records what the API cannot give: each CNN's own scores, and those of a clinic-blind model.

Usage: dfu_members.py DATA SPLIT BUNDLE [BUNDLE_WITHOUT_CLINIC]. The verification report shows them.
Without the last, the clinic-blind scores on record are kept: they do not depend on BUNDLE.
"""

import sys
from pathlib import Path

import numpy as np

from woundgauge.api.dfu import classifier_digest
from woundgauge.dfu.detection import classifier_of, raw_logits
from woundgauge.geometry.raster import Raster
from woundgauge.inference.bundle import Bundle
from woundgauge.inference.embedded import EmbeddedBackend, open_session
from woundgauge.photo import decode_photo
from woundgauge.quantification.assessment import WORKING_SIDE
from woundgauge.quantification.scores import Networks
from woundgauge.quantification.views import frame_view
from woundgauge_verification.datasets import Dataset
from woundgauge_verification.protocols import ulcer_members as members

_CLINIC = ["azh-types", "dfutissue", "fuseg"]


def main(data: Path, split: str, shipped: Bundle, blind: Bundle | None = None) -> None:
    if blind and (seen := set(_CLINIC) & set(blind.manifest.recipe["dfu"]["datasets"])):
        sys.exit(f"The second bundle's classifier was trained on {min(seen)}.")
    dfu = classifier_of(shipped.manifest)
    cnns = [open_session(shipped.contents[cnn.file]) for cnn in (dfu.first, dfu.second)]
    stacks = [Networks(each.manifest, EmbeddedBackend(each)) for each in (shipped, blind) if each]
    logits, kept = {}, members.Members.read().logits
    for dataset in (Dataset.load(data / name) for name in ("dfu-patches", "azh-types")):
        for case in dataset.cases:
            if case.split == split and case.image and dataset.class_of(case):
                photo = decode_photo(case.image.read_bytes(), WORKING_SIDE)
                view = frame_view(photo.size, dfu.first.input_side)
                pixels = Raster.of(photo).resampled(view, outside=0).values[None]
                scores = [cnn.run(None, {"pixels": pixels})[0][0, -1] for cnn in cnns]
                scores += [raw_logits(stack, photo, [view])[0] for stack in stacks]
                key = f"{dataset.name}/{case.id}"
                scores += [] if blind else kept[key][-1:]
                logits[key] = np.array(scores, float).round(4).tolist()
    record = members.Members(
        classifier_digest=classifier_digest(dfu),
        left_out=_CLINIC,
        models=[members.FIRST, members.SECOND, members.STACK, members.WITHOUT_CLINIC],
        logits=logits,
    )
    members.RECORD.write_text(record.model_dump_json().replace('],"', '],\n"') + "\n", "utf-8")
    print(f"Wrote the scores of {len(logits)} crops to {members.RECORD}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], *(Bundle.load(Path(each)) for each in sys.argv[3:5]))

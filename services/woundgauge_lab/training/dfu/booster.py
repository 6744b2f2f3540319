"""Trains the booster on the CNNs' joined features."""

from collections.abc import Sequence

import numpy as np
import xgboost

from woundgauge.inference.embedded import open_session
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import Source
from woundgauge_lab.training.dfu.windows import Windows

_BATCH = 8
_LOGIT_ODDS = 1e4


def fit_booster(graphs: Sequence[bytes], unseen: Sequence[Source], recipe: DfuRecipe) -> bytes:
    """XGBoost's JSON. On photos that the CNNs had seen, it would learn to trust them too much."""
    sessions, windows = [open_session(graph) for graph in graphs], Windows(unseen, recipe)
    outputs, ulcers = [], []
    for batch in range(recipe.booster.windows // _BATCH):
        pixels, truth = windows.draw(_BATCH, batch)
        outputs.append([cnn.run(None, {"pixels": pixels})[0] for cnn in sessions])
        ulcers.append(truth)
    # Each CNN's last output is its own logit. Every tree may use it, and never against its sign.
    is_logit = np.concatenate([[0] * (each.shape[1] - 1) + [1] for each in outputs[0]])
    settings = {
        "objective": "binary:logistic",
        "max_depth": recipe.booster.depth,
        "learning_rate": 0.04,
        # Few patients are held back, so each tree gets little to memorise them by.
        "subsample": 0.5,
        "colsample_bytree": 0.01,
        "min_child_weight": 5,
        "max_bin": 64,
        "monotone_constraints": tuple(is_logit.tolist()),
    }
    table = xgboost.DMatrix(
        np.vstack([np.hstack(pair) for pair in outputs]),
        np.concatenate(ulcers),
        feature_weights=np.where(is_logit, _LOGIT_ODDS, 1),
    )
    return bytes(xgboost.train(settings, table, recipe.booster.trees).save_raw("json"))

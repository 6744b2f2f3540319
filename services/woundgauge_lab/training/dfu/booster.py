"""Trains the booster on the CNNs' joined features."""

from collections.abc import Sequence

import numpy as np
import xgboost

from woundgauge.inference.embedded import open_session
from woundgauge_lab.training.dfu.recipe import DfuRecipe
from woundgauge_lab.training.dfu.sources import Source
from woundgauge_lab.training.dfu.windows import Windows

_BATCH = 8


def fit_booster(graphs: Sequence[bytes], unseen: Sequence[Source], recipe: DfuRecipe) -> bytes:
    """XGBoost's JSON. On photos that the CNNs had seen, it would learn to trust them too much."""
    sessions, windows = [open_session(graph) for graph in graphs], Windows(unseen, recipe)
    features, ulcers = [], []
    for batch in range(recipe.booster.windows // _BATCH):
        pixels, truth = windows.draw(_BATCH, batch)
        features.append(np.hstack([cnn.run(None, {"pixels": pixels})[0] for cnn in sessions]))
        ulcers.append(truth)
    settings = {
        "objective": "binary:logistic",
        "max_depth": recipe.booster.depth,
        "learning_rate": 0.04,
        # Few patients are held back, so each tree gets little to memorise them by.
        "subsample": 0.5,
        "colsample_bytree": 0.1,
        "min_child_weight": 5,
        "max_bin": 64,
    }
    table = xgboost.DMatrix(np.vstack(features), np.concatenate(ulcers))
    return bytes(xgboost.train(settings, table, recipe.booster.trees).save_raw("json"))

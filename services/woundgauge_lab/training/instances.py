"""torchvision's Mask R-CNN, with its instances merged into logits like any other network's."""

import cv2
import numpy as np
import segmentation_models_pytorch as smp
import torch
from torch import Tensor, nn
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.image_list import ImageList
from torchvision.ops import masks_to_boxes
from torchvision.ops.feature_pyramid_network import FeaturePyramidNetwork, LastLevelMaxPool

from woundgauge_lab.training.encoders import find_encoder
from woundgauge_lab.training.examples import PRESENT
from woundgauge_lab.training.recipe import NetworkRecipe

_WIDTH, _STRIDE, _LEAST_SCORE = 256, 2, 1e-3
_LEAST_PIXELS = 9  # a smaller part is a crumb left by the warp
# The defaults suit 800-pixel scenes with dozens of objects. A photo has a few, small wounds.
_ANCHORS = ((16,), (32,), (64,), (128,), (256,))
_FEW_OBJECTS = {
    "rpn_pre_nms_top_n_train": 200,
    "rpn_post_nms_top_n_train": 200,
    "rpn_pre_nms_top_n_test": 200,
    "rpn_post_nms_top_n_test": 100,
    "box_batch_size_per_image": 32,
    "box_detections_per_img": 20,
}


class InstanceSegmenter(nn.Module):
    """It finds one surface. An instance is a connected part of that surface's label."""

    def __init__(self, recipe: NetworkRecipe, pretrained: bool) -> None:
        super().__init__()
        name, weights = find_encoder(recipe.encoder, pretrained)
        self.encoder = smp.encoders.get_encoder(name, weights=weights)
        self.pyramid = FeaturePyramidNetwork(
            self.encoder.out_channels[-4:], _WIDTH, LastLevelMaxPool()
        )
        self.pyramid.out_channels = _WIDTH
        anchors = AnchorGenerator(_ANCHORS, ((0.5, 1.0, 2.0),) * len(_ANCHORS))
        model = MaskRCNN(self.pyramid, 2, rpn_anchor_generator=anchors, **_FEW_OBJECTS)
        self.proposer, self.heads = model.rpn, model.roi_heads
        self.proposer.head.register_forward_hook(_in_full_precision)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        found, _, deepest = self._detect(image)
        rows, columns = (int(side) for side in image.shape[2:])
        scores = torch.stack([_merged(each, rows, columns) for each in found])
        scores = scores.clamp(_LEAST_SCORE, 1 - _LEAST_SCORE)
        return (scores / (1 - scores)).log(), deepest

    def loss(self, image: Tensor, codes: Tensor) -> Tensor:
        """The sum of the class, box and mask losses."""
        losses = self._detect(image, [instances_of(layers[0]) for layers in codes])[1]
        return torch.stack(losses).sum()

    def _detect(
        self, image: Tensor, targets: list[dict[str, Tensor]] | None = None
    ) -> tuple[list[dict[str, Tensor]], list[Tensor], Tensor]:
        """As MaskRCNN runs, without its own resizing and normalising."""
        maps = self.encoder(image)[-4:]
        levels = self.pyramid({str(level): each for level, each in enumerate(maps)})
        levels = {level: each.float() for level, each in levels.items()}
        sizes = [(int(image.shape[2]), int(image.shape[3]))] * len(image)
        proposals, first = self.proposer(ImageList(image, sizes), levels, targets)
        found, second = self.heads(levels, proposals, sizes, targets)
        return found, [*first.values(), *second.values()], maps[-1]


def instances_of(codes: Tensor) -> dict[str, Tensor]:
    """Mask R-CNN has no way to ignore a pixel, so an unknown one counts as absent."""
    present = (codes == PRESENT).cpu().numpy().view(np.uint8)
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(present)
    kept = 1 + np.flatnonzero(sizes[1:, cv2.CC_STAT_AREA] >= _LEAST_PIXELS)
    masks = torch.as_tensor(parts == kept[:, None, None], device=codes.device)
    boxes = masks_to_boxes(masks)
    boxes[:, 2:] += 1  # to the far side of the last pixel
    return {"masks": masks, "boxes": boxes, "labels": torch.ones_like(boxes[:, 0]).long()}


def _in_full_precision(
    _head: nn.Module, _levels: object, outputs: tuple[list[Tensor], ...]
) -> tuple[list[Tensor], ...]:
    """Boxes take their type from these, and bfloat16 would round them to whole pixels."""
    return tuple([each.float() for each in output] for output in outputs)


def _merged(found: dict[str, Tensor], rows: int, columns: int) -> Tensor:
    """Each cell's best score. An instance's own score caps its mask's.

    So the device's peak threshold picks the instances, and its edge threshold cuts the masks.
    """
    boxes, masks = found["boxes"], found["masks"][:, 0].float()
    down = _stretch(boxes[:, 1], boxes[:, 3], int(masks.shape[1]), rows)
    across = _stretch(boxes[:, 0], boxes[:, 2], int(masks.shape[2]), columns)
    pasted = torch.minimum(down @ masks @ across.transpose(1, 2), found["scores"][:, None, None])
    nothing = boxes.new_zeros(1, rows // _STRIDE, columns // _STRIDE)
    return torch.cat([nothing, pasted]).amax(0, keepdim=True)


def _stretch(start: Tensor, end: Tensor, cells: int, side: int) -> Tensor:
    """Instance x output cell x mask cell: the weights that interpolate a mask over its box."""
    centres = torch.arange(_STRIDE / 2, side, _STRIDE, device=start.device)
    place = (centres - start[:, None]) / (end - start)[:, None] * cells - 0.5
    return (1 - (place[:, :, None] - torch.arange(cells, device=start.device)).abs()).relu()

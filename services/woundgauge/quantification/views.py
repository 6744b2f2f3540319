def crop_extent(wound_span: float, frame_span: float) -> float:
    """The side of the crop that shows a wound with the skin around it."""
    return min(1.5 * wound_span + 0.1 * frame_span, frame_span)

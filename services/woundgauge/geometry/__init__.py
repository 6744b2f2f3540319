"""Scale, contours and sizes."""

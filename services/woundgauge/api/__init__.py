"""The public API: the only part of the device that knows protobuf."""

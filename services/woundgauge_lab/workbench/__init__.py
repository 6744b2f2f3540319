"""The labelling workbench. It is not part of the device."""

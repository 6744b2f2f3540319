"""The labelling workbench and training. Not part of the device."""

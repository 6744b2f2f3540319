"""Messages generated from proto/woundgauge/v1 by `make proto`."""

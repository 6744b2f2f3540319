"""From one wound's visits to its scores, its trend and advice on debridement."""

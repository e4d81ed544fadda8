"""Which changes deserve a closer look, and why."""

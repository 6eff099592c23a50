"""Where frames come from: devices, replay and the synthetic performer."""

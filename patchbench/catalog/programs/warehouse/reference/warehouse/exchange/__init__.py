"""Files, labels and papers that pass between companies."""

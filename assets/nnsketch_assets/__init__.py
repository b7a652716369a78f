"""The font, presets and sample tables that ship with nnsketch."""

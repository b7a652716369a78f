"""Reading and writing: tables, letters, presets, saved runs and exports."""
